name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  TAG: ${{ github.ref_name }}

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --component rustfmt,clippy && rustup default 1.95
      - run: make tag-check
      - run: bash .ci/run
      - run: make install-check

  build:
    needs: check
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-26, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup default 1.95
      - run: make dist
      - run: make journey wheel-journey
      - uses: actions/upload-artifact@v7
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
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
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
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-26, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup default 1.95
      - uses: actions/download-artifact@v8
        with:
          name: ${{ matrix.runner }}
          path: target/dist
      - run: make verify-release
        env:
          GH_TOKEN: ${{ github.token }}
