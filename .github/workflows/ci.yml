name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --component rustfmt,clippy && rustup default 1.95
      - run: bash .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-26, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup default 1.95
      - run: cargo test --locked

  bench-check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - run: rustup default 1.95
      - run: make bench-check BASE="$BASE_COMMIT"
        env:
          BASE_COMMIT: ${{ github.event.pull_request.base.sha }}
