#!/usr/bin/env bash
# The action's second step: fetches the history that devdocs reads, writes the report, and runs the check.
set -euo pipefail

fail() {
    echo "::error title=devdocs::$1"
    exit 2
}

warn() {
    echo "::warning title=devdocs::$1"
}

# actions/checkout fetches one commit by default, and not a pull request's base branch.
fetch_history() {
    local since=$1 options=() wanted=()
    if [[ $(git rev-parse --is-shallow-repository 2>/dev/null) == true ]]; then
        options+=(--unshallow)
        wanted+=("$(git rev-parse HEAD)")
    fi
    local branch=refs/remotes/$since
    if [[ $since == origin/* ]] && git check-ref-format "$branch" && ! git show-ref --quiet --verify "$branch"; then
        wanted+=("+refs/heads/${since#origin/}:$branch")
    fi
    if ((${#wanted[@]})); then
        # The odd expansion is for the bash 3 of macOS, where an empty array counts as unset.
        GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-tags --no-recurse-submodules ${options[@]+"${options[@]}"} \
            origin "${wanted[@]}"
    fi
}

[[ $INPUT_STRICT =~ ^(true|false)$ ]] || fail "The input 'strict' must be true or false."
[[ $INPUT_REPORT =~ ^(true|false)$ ]] || fail "The input 'report' must be true or false."
# An error that quoted a second line could pass for a workflow command.
[[ $INPUT_SINCE != *[[:cntrl:]]* ]] || fail "The input 'since' must be one line."

since=$INPUT_SINCE
if [[ $since == auto ]]; then
    since=${GITHUB_BASE_REF:+origin/$GITHUB_BASE_REF}
fi
fetch_history "$since" || warn "Cannot fetch the history. Give actions/checkout 'fetch-depth: 0'."

report=(devdocs report)
check=(devdocs check --format github)
if [[ -n $since ]]; then
    report+=("--since=$since")
    check+=("--since=$since")
fi
if [[ $INPUT_STRICT == true ]]; then
    check+=(--strict)
fi

# The report comes first, so that a failed check has one too.
if [[ $INPUT_REPORT == true ]]; then
    "${report[@]}" >>"$GITHUB_STEP_SUMMARY" || warn "Cannot write the report to the job summary."
fi
"${check[@]}"
