name: devdocs check
description: Check a coding agent's task notes, and write a report of them to the job summary
branding:
  icon: check-square
  color: green

inputs:
  since:
    description: >-
      Check and report only what changed since the merge base with this revision. `auto` is a pull request's base
      branch, and every task on other events. An empty value is always every task.
    default: auto
  strict:
    description: Fail on warnings too, `true` or `false`
    default: "false"
  report:
    description: Write `devdocs report` to the job summary, `true` or `false`
    default: "true"
  working-directory:
    description: The folder to run devdocs in
    default: .
  version:
    description: The release to install, such as `0.2.0`, or `latest`. By default it is the action's own version.
    default: ""
  releases:
    description: The address of the releases. By default they are those of the action's own repository.
    default: ""

outputs:
  version:
    description: The version that was installed
    value: ${{ steps.install.outputs.version }}

# Every input travels in a variable, never in the text of a script, so no shell reads one as code.
runs:
  using: composite
  steps:
    - name: Install devdocs
      id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action/install.sh"
      env:
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_RELEASES: ${{ inputs.releases }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
    - name: Report and check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/check.sh"
      env:
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_REPORT: ${{ inputs.report }}
