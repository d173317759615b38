name: Docs

on: [push, pull_request]

permissions:
  contents: read

jobs:
  site:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run docs
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: build/docs/html
