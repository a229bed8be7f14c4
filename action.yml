name: buildstats
description: Records a C or C++ build, gates a pull request against its merge base, and keeps the history in Git.
inputs:
  build:
    description: The command that builds from a clean tree, for bash.
    required: true
  config:
    description: The name of this job in a build matrix.
    default: default
  compilers:
    description: The compilers that the build uses, with spaces between them. By default $CC, or cc.
  limits:
    description: A file of rules that hold beside the default ones.
  token:
    description: For the comment. It needs `pull-requests write`.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - name: Install buildstats
      shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/buildstats-ci" install "$GITHUB_ACTION_PATH" "$RUNNER_TOOL_CACHE/buildstats" >>"$GITHUB_PATH"'
    - name: Build the adapters
      shell: bash
      env:
        CI_COMPILERS: ${{ inputs.compilers }}
      run: '"$GITHUB_ACTION_PATH/ci/buildstats-ci" adapters'
    - name: Record the build
      shell: bash
      env:
        CI_BUILD_COMMAND: ${{ inputs.build }}
      run: '"$GITHUB_ACTION_PATH/ci/buildstats-ci" record'
    - name: Check the change
      if: github.event_name == 'pull_request'
      shell: bash
      env:
        CI_BASE: origin/${{ github.base_ref }}
        CI_CONFIG: ${{ inputs.config }}
        CI_LIMITS: ${{ inputs.limits }}
      run: '"$GITHUB_ACTION_PATH/ci/buildstats-ci" check'
    - name: Update the comment
      if: ${{ !cancelled() && github.event_name == 'pull_request' }}
      shell: bash
      env:
        CI_COMMENTS_URL: ${{ github.api_url }}/repos/${{ github.repository }}/issues/${{ github.event.number }}/comments
        CI_CONFIG: ${{ inputs.config }}
        CI_TOKEN: ${{ inputs.token }}
      run: '"$GITHUB_ACTION_PATH/ci/buildstats-ci" comment'
    - name: Save the history
      if: github.event_name == 'push' && github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
      shell: bash
      env:
        CI_CONFIG: ${{ inputs.config }}
      run: '"$GITHUB_ACTION_PATH/ci/buildstats-ci" save'
