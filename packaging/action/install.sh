#!/usr/bin/env bash
# The action's first step: downloads this runner's archive, verifies its checksum, and puts devdocs on the PATH.
set -euo pipefail

# No message quotes an input that has not been validated: a line of its own could pass for a workflow command.
fail() {
    echo "::error title=devdocs::$1"
    exit 2
}

case $RUNNER_OS-$RUNNER_ARCH in
    Linux-X64) archive=devdocs-x86_64-unknown-linux-gnu.tar.gz ;;
    Linux-ARM64) archive=devdocs-aarch64-unknown-linux-gnu.tar.gz ;;
    macOS-X64) archive=devdocs-x86_64-apple-darwin.tar.gz ;;
    macOS-ARM64) archive=devdocs-aarch64-apple-darwin.tar.gz ;;
    # Windows on Arm runs x86-64 programs.
    Windows-X64 | Windows-ARM64) archive=devdocs-x86_64-pc-windows-msvc.zip ;;
    *) fail "There is no release for $RUNNER_OS on $RUNNER_ARCH." ;;
esac

# GitHub names no action repository for `uses: ./`, where the action is part of the workflow's own.
releases=${INPUT_RELEASES:-$GITHUB_SERVER_URL/${ACTION_REPOSITORY:-$GITHUB_REPOSITORY}/releases}
[[ $releases =~ ^(https?|file)://[[:graph:]]+$ ]] || fail "The input 'releases' must be an https, http or file address."

version=${INPUT_VERSION:-$(sed -n '/^version = /{s/.*"\(.*\)".*/\1/p;q;}' "$GITHUB_ACTION_PATH/Cargo.toml")}
if [[ $version == latest ]]; then
    address=${releases%/}/latest/download
elif [[ $version =~ ^v?[0-9]+\.[0-9]+\.[0-9]+$ ]]; then
    address=${releases%/}/download/v${version#v}
else
    fail "The input 'version' must be 'latest' or a version such as 0.2.0."
fi

cd "$(mktemp -d "$RUNNER_TEMP/devdocs.XXXXXX")"
for file in SHA256SUMS "$archive"; do
    curl --fail --silent --show-error --location --globoff --retry 3 --proto-redir =https \
        --output "$file" --url "$address/$file" ||
        fail "Cannot download $file of release $version. It must exist, and be readable without a token."
done

expected=$(awk -v archive="$archive" '$2 == archive { print $1 }' SHA256SUMS)
if [[ $RUNNER_OS == macOS ]]; then
    actual=$(shasum -a 256 <"$archive")
else
    actual=$(sha256sum <"$archive")
fi
[[ $expected == "${actual%% *}" ]] || fail "$archive does not match its checksum in SHA256SUMS, so it was not installed."

if [[ $RUNNER_OS == Windows ]]; then
    unzip -q "$archive"
    folder=$(cygpath --windows "$PWD/${archive%.zip}")
else
    tar -xzf "$archive"
    folder=$PWD/${archive%.tar.gz}
fi
installed=$("$folder/devdocs" --version)
echo "Installed $installed"
echo "$folder" >>"$GITHUB_PATH"
echo "version=${installed#devdocs }" >>"$GITHUB_OUTPUT"
