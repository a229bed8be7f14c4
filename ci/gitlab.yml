# A job that extends .buildstats sets CI_BUILD_COMMAND, and may set CI_CONFIG, CI_COMPILERS and CI_LIMITS.
# BUILDSTATS_TOKEN is an access token with the scope `api`, for the comment. To save the history, allow
# Git push requests in the project's job token permissions.
.buildstats:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: normal
    CI_BUILDSTATS_SOURCE: tools/buildstats
  script:
    - bash "$CI_BUILDSTATS_SOURCE/ci/gitlab-job"
  artifacts:
    when: always
    paths: [buildstats-out/review.md]
    reports:
      codequality: buildstats-out/code-quality.json
