# One job plans, up to four a suite run, and `tests` is the check to require. The main branch runs and records everything.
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
  plan:
    if: github.event_name != 'push'
    runs-on: ubuntu-latest
    outputs:
      decision: ${{ steps.select.outputs.decision }}
      matrix: ${{ steps.select.outputs.matrix }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/cache/restore@v4
        with:
          path: /tmp/whichtests
          key: whichtests-store-${{ github.sha }}
          restore-keys: whichtests-store-
      - id: select
        uses: OWNER/whichtests@REF
        with:
          shards: 4
      # Each shard works the split out for itself, so all must see the same recordings. The cache may move on between them.
      - uses: actions/upload-artifact@v4
        with:
          name: whichtests
          path: /tmp/whichtests
          overwrite: true

  shard:
    needs: plan
    # GitHub takes an empty matrix for an error.
    if: needs.plan.outputs.decision != 'none'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install the project
        run: pip install -e ".[test]"
      - uses: actions/download-artifact@v5
        with:
          name: whichtests
          path: /tmp/whichtests
      - uses: OWNER/whichtests@REF
        with:
          plan: false
      - env:
          SUITE: ${{ matrix.suite }}
          SHARD: ${{ matrix.shard }}
        run: whichtests run --suite "$SUITE" --shard "$SHARD"

  # A skipped job passes for a required check, so a failed plan must fail here.
  tests:
    needs: [plan, shard]
    if: always() && github.event_name != 'push'
    runs-on: ubuntu-latest
    steps:
      - env:
          PLAN: ${{ needs.plan.result }}
          DECISION: ${{ needs.plan.outputs.decision }}
          SHARDS: ${{ needs.shard.result }}
        run: "[[ $PLAN == success && ($DECISION == none || $SHARDS == success) ]]"

  record:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install the project
        run: pip install -e ".[test]"
      - uses: OWNER/whichtests@REF
        with:
          plan: false
      - run: whichtests run --all --record
      - uses: actions/cache/save@v4
        with:
          path: /tmp/whichtests
          key: whichtests-store-${{ github.sha }}
