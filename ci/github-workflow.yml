# An example, for a repository that has buildstats as the submodule tools/buildstats.
on: [push, pull_request]
permissions: {contents: write, pull-requests: write}
jobs:
  buildstats:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with: {fetch-depth: 0, submodules: true}
      - uses: ./tools/buildstats
        with: {build: make -j4}
