- id: whichtests
  name: Run the tests that the commit can break
  entry: whichtests hooks run pre-commit
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

- id: whichtests-push
  name: Run the tests that the push can break
  entry: whichtests hooks run pre-push --run
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-push]
  minimum_pre_commit_version: "3.2.0"
