name: HIP ROCm Flang

on: [push, pull_request]

permissions:
  contents: read

jobs:
  current-rocm:
    runs-on: ubuntu-latest
    container: rocm/dev-ubuntu-24.04:7.1.1-complete
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run rocm

  debian-rocm:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run cpu hip emulated emulated_rest rocm_7 toolchains

  # Consumers in C++, C and Fortran, the last by Flang.
  consumers:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run cpu flang hip consumers
        env:
          ASHLAR_CONSUMER_BACKENDS: cpu hip
