name: CI

on:
  push:
  pull_request:
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12"] # the pins differ between these, and Binder uses 3.12
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Swap the pins for the newest versions, once a week
        if: github.event_name == 'schedule'
        run: echo '-e .[dev]' > requirements-dev.txt
      - run: bash .ci/run
