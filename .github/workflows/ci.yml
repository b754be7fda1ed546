# The same make targets as .ci/run, and every port, on the system whose packages they name.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  make:
    name: make ${{ matrix.target }} ${{ matrix.only }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - target: demo
          - target: test
          - target: lint
          - target: check
          - {target: ports, only: arm64}
          - {target: ports, only: windows}
          - {target: ports, only: web python}
    env:
      ESKER_WERROR: "ON"
      TARGET: ${{ matrix.target }}
      ONLY: ${{ matrix.only }}
    steps:
      - name: Install git and make
        run: apt-get update -qq && apt-get install -qq --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v4
      - name: Make
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          make "$TARGET"
