# Pull requests and merge queues run what they can break. The main branch runs everything, and records it for them.
name: tests
on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

env:
  WHICHTESTS_CACHE_DIR: /tmp/whichtests

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install the project
        run: pip install -e ".[test]"
      - uses: actions/cache/restore@v4
        with:
          path: /tmp/whichtests
          key: whichtests-store-${{ github.sha }}
          restore-keys: whichtests-store-
      - uses: OWNER/whichtests@REF
        with:
          plan: ${{ github.event_name != 'push' }}

      # For the first weeks, add --shadow: everything runs, and a failure that the selection would have skipped is named.
      - if: github.event_name != 'push'
        run: whichtests run

      - if: github.event_name == 'push'
        run: whichtests run --all --record
      - if: github.event_name == 'push'
        uses: actions/cache/save@v4
        with:
          path: /tmp/whichtests
          key: whichtests-store-${{ github.sha }}
