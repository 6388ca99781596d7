# Merge requests run what they can break, in four jobs. The default branch runs everything, and records it for them.
default:
  # Any image with git, Node.js and what your tests need.
  image: YOUR_IMAGE
  before_script:
    - npm install --global "$WHICHTESTS_PACKAGE"
    # GitLab keeps only what is inside the project, where an untracked file would count as a change.
    - mkdir -p .git/info && echo /whichtests-store/ >> .git/info/exclude

variables:
  GIT_DEPTH: "0"
  WHICHTESTS_CACHE_DIR: $CI_PROJECT_DIR/whichtests-store
  WHICHTESTS_PACKAGE: https://example.com/whichtests-0.1.0.tgz

# Each shard works the split out for itself, so all must see the same recordings. The cache may move on between them.
plan:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  cache:
    key: whichtests
    paths: [whichtests-store]
    policy: pull
  script:
    - whichtests
  artifacts:
    paths: [whichtests-store]

test:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  needs: [plan]
  parallel: 4
  script:
    - whichtests run --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL"

record:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  cache:
    key: whichtests
    paths: [whichtests-store]
  script:
    - whichtests run --all --record
