name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The API is compared with that of a released commit.
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      # The tests that kill a server install their own MySQL, and PostgreSQL, with it.
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-logs
          path: |
            **/target/*.log
            **/target/*-reports/
