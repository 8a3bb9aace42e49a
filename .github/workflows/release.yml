name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  TAG: ${{ github.ref_name }}

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --component rustfmt,clippy && rustup default 1.95
      - run: make tag-check
      - run: bash .ci/run
      - run: make install-check

  build:
    needs: check
    strategy:
      matrix:
        # The oldest images, so that the Linux binaries need no newer glibc than they must.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-14]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: make dist
      - run: make journey
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/dist/
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: target/dist
          merge-multiple: true
      - run: make publish
        env:
          GH_TOKEN: ${{ github.token }}

  # It changes nothing, so it can be rerun by itself.
  verify:
    needs: publish
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-14]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - uses: actions/download-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/dist
      - run: make verify-release
        env:
          GH_TOKEN: ${{ github.token }}
