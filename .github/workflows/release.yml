# A tag such as v0.2.0 builds every package and drafts a GitHub release of them. Run by hand, it only builds.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0
  MATURIN: maturin==1.17.1

defaults:
  run:
    shell: bash

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Static glibc, not musl, whose allocator is slow when several threads read tasks.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, static: true }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, static: true }
          - { os: macos-15-intel, target: x86_64-apple-darwin, static: false }
          - { os: macos-15, target: aarch64-apple-darwin, static: false }
          - { os: windows-2025, target: x86_64-pc-windows-msvc, static: true }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      # A static program needs no old glibc to link against, so no manylinux container. Other systems ignore the tag.
      - run: pipx run "$MATURIN" build --target "$TARGET" --compatibility manylinux2014 --out dist
        env:
          TARGET: ${{ matrix.target }}
          RUSTFLAGS: ${{ matrix.static && '-C target-feature=+crt-static' || '' }}
      - name: Offer the static wheel to musl systems too
        if: runner.os == 'Linux'
        run: pipx run --spec wheel==0.48.0 wheel tags --remove --platform-tag "+musllinux_1_1_$(uname -m)" dist/*.whl
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.target }}
          path: dist
          if-no-files-found: error

  assemble:
    needs: wheel
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          pattern: wheel-*
          merge-multiple: true
          path: dist
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - run: pipx run "$MATURIN" sdist --out dist
      - run: python3 packaging/assemble.py dist
      - name: Compare the tag with the version in Cargo.toml
        if: github.ref_type == 'tag'
        run: ls "dist/devdocs-md-${GITHUB_REF_NAME#v}.tgz"
      - uses: actions/upload-artifact@v6
        with:
          name: release
          path: dist
          if-no-files-found: error

  # Each kind of package, installed on each platform.
  try:
    needs: assemble
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, npm: linux-x64 }
          - { os: ubuntu-24.04-arm, npm: linux-arm64 }
          - { os: macos-15-intel, npm: darwin-x64 }
          - { os: macos-15, npm: darwin-arm64 }
          - { os: windows-2025, npm: win32-x64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: release
          path: releases/latest/download
      - uses: astral-sh/setup-uv@v7
        with:
          enable-cache: false
      - name: The wheel
        run: uv tool run --no-index --no-build --find-links releases/latest/download --from devdocs-md bash packaging/main-job.sh
      - name: The npm package
        env:
          PLATFORM: ${{ matrix.npm }}
        working-directory: releases/latest/download
        run: |
          packages=(./devdocs-md-[0-9]*.tgz ./devdocs-md-"$PLATFORM"-*.tgz)
          npm install --global --offline --ignore-scripts "${packages[@]}"
          bash "$GITHUB_WORKSPACE/packaging/main-job.sh"
          # That run replaced the launcher, which the next step has to find again.
          npm uninstall --global devdocs-md
          npm install --global --offline --ignore-scripts "${packages[@]}"
      - name: npm's shim for cmd
        if: runner.os == 'Windows'
        shell: cmd
        run: devdocs -C examples/tally continue | findstr csv-export
      - name: npm's shim for PowerShell
        if: runner.os == 'Windows'
        shell: pwsh
        run: if (-not (devdocs -C examples/tally continue | Select-String csv-export)) { exit 1 }
      - name: The archive, through the action
        uses: ./
        with:
          releases: file://${{ runner.os == 'Windows' && '/' || '' }}${{ github.workspace }}/releases
          version: latest
          working-directory: examples/tally
          # No task has changed since HEAD, so the example's age cannot fail a release.
          since: HEAD

  draft:
    if: github.event_name == 'push'
    needs: [ci, try]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: release
          path: dist
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
