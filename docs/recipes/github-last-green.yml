# Each push to the main branch runs what has changed since the last commit that passed, or everything if there is none.
name: main
on:
  push:
    branches: [main]

permissions:
  actions: read
  contents: read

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
      - uses: OWNER/whichtests@REF
        with:
          plan: false
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          green=$(gh run list --workflow "$GITHUB_WORKFLOW" --branch "$GITHUB_REF_NAME" --event push --status success \
            --limit 1 --json headSha --jq '.[].headSha') || green=
          if [[ $green ]] && git merge-base --is-ancestor "$green" HEAD; then
            whichtests run --base "$green"
          else
            whichtests run --all
          fi
