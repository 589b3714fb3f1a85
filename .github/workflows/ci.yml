name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      # The fuzzers' disk in memory is a Unix one, so their tests are left to Linux.
      - run: >-
          cargo xtask test -p savecheck -p savecheck-codec -p savecheck-game -p savecheck-ops
          -p savecheck-store
