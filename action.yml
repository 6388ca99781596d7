name: whichtests
description: Installs whichtests, and says which tests a pull request can break.
branding:
  icon: filter
  color: green

inputs:
  plan:
    description: Whether to select, write the job summary and set the outputs. With false, the action only installs.
    default: "true"
  shards:
    description: The most jobs that the matrix has for one suite.
    default: "1"
  base:
    description: The ref to compare with. By default, the base of the pull request or merge queue.
    default: ""

outputs:
  decision:
    description: some, all or none.
    value: ${{ steps.plan.outputs.decision }}
  matrix:
    description: A job matrix with the keys suite and shard, as JSON.
    value: ${{ steps.plan.outputs.matrix }}

runs:
  using: composite
  steps:
    - id: source
      name: Identify this version
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find package-lock.json scripts src -type f | LC_ALL=C sort | xargs cat | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"
        echo "$RUNNER_TEMP/whichtests-program/node_modules/.bin" >> "$GITHUB_PATH"

    - id: program
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/whichtests-program
        key: whichtests-program-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - name: Build and install
      if: steps.program.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cp -R "$GITHUB_ACTION_PATH" "$RUNNER_TEMP/whichtests-source"
        cd "$RUNNER_TEMP/whichtests-source"
        npm ci --ignore-scripts --no-audit --include=dev
        npm pack --pack-destination "$RUNNER_TEMP"
        npm install --no-audit --prefix "$RUNNER_TEMP/whichtests-program" "$RUNNER_TEMP"/whichtests-*.tgz

    - id: plan
      name: Select
      if: inputs.plan == 'true'
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        SHARDS: ${{ inputs.shards }}
      run: |
        whichtests ${BASE:+--base "$BASE"} --format github --shards "$SHARDS" >> "$GITHUB_OUTPUT"
        whichtests ${BASE:+--base "$BASE"} --format markdown >> "$GITHUB_STEP_SUMMARY"
