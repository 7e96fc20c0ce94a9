#!/usr/bin/env bash
# Runs the main job with the `devdocs` on the PATH, in an empty project: create, update, continue, and the hook after a
# compaction. The tests of the packages and the release workflow both run it on what they installed.
set -euo pipefail

HOME=$(mktemp -d)
trap 'cd / && rm -rf "$HOME"' EXIT
mkdir "$HOME/project"
cd "$HOME/project"

expect() {
    [[ $2 == *"$1"* ]] || {
        printf 'error: expected "%s" in:\n%s\n' "$1" "$2" >&2
        exit 1
    }
}

# Whatever stands between the shell and the program must leave these characters alone.
decision="Keep \"a & b\", it's 100% of \$HOME and *"

printf '## Goal\nSign-in.\n## Phase 1: Tokens\n1. Sign tokens\n2. Rotate tokens\n' | devdocs create auth --plan -
devdocs update auth --done 1.1 --decision "$decision"
expect "auth: 1 of 2 done" "$(devdocs continue)"
expect "$decision" "$(devdocs continue)"
expect "Rotate tokens" "$(echo '{"hook_event_name": "SessionStart", "source": "compact"}' | devdocs hook)"

status=0
devdocs --no-such-flag 2>/dev/null || status=$?
expect "status 2." "status $status."
