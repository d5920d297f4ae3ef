# Tests and builds rulesim for every platform. For a tag such as v1.2.3 it then publishes the
# archives as a GitHub release, the wheels on PyPI and the playground on GitHub Pages. Run by hand on
# a branch, it publishes nothing.
#
# PyPI must trust this workflow in the environment `pypi`, and the environment `github-pages` must
# allow those tags.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

concurrency: release

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"
  PYTHONUTF8: "1"

jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        # `static` links the C runtime in, where `cargo ship` does. On AArch64 Linux, Zig links the
        # program against an old glibc instead.
        include:
          - target: x86_64-unknown-linux-gnu
            runner: ubuntu-24.04
            static: true
            flags: --compatibility manylinux2014
          - target: aarch64-unknown-linux-gnu
            runner: ubuntu-24.04-arm
            flags: --compatibility manylinux2014 --zig
          - target: x86_64-pc-windows-msvc
            runner: windows-2025
            static: true
          - target: aarch64-pc-windows-msvc
            runner: windows-11-arm
            static: true
          - target: x86_64-apple-darwin
            runner: macos-15-intel
          - target: aarch64-apple-darwin
            runner: macos-15
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install the tools
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
          python -m pip install --constraint .ci/requirements.txt uv "$MATURIN"
        env:
          MATURIN: ${{ contains(matrix.flags, '--zig') && 'maturin[zig]' || 'maturin' }}
      - name: Test
        run: cargo test --locked --target "$TARGET"
      - name: Build the wheel
        run: maturin build --profile dist --target "$TARGET" --out wheels ${{ matrix.flags }}
        env:
          RUSTFLAGS: ${{ matrix.static && '-Ctarget-feature=+crt-static' || '' }}
      - name: Try the wheel
        run: python tests/wheel.py wheels/*.whl
      - name: Run the golden files on glibc 2.17
        if: runner.os == 'Linux'
        run: |
          docker run --rm --volume "$PWD/target/$TARGET/dist/rulesim:/rulesim:ro" \
            "quay.io/pypa/manylinux2014_$(uname -m)" /rulesim test
      - name: Pack the archive
        run: |
          mkdir archives
          if [[ $RUNNER_OS == Windows ]]; then
            python -m zipfile --create "archives/rulesim-$TARGET.zip" "target/$TARGET/dist/rulesim.exe"
          else
            tar -czf "archives/rulesim-$TARGET.tar.gz" -C "target/$TARGET/dist" rulesim
          fi
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.target }}
          path: wheels
          if-no-files-found: error
      - uses: actions/upload-artifact@v6
        with:
          name: archive-${{ matrix.target }}
          path: archives
          if-no-files-found: error

  source:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install the tools
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          python -m pip install --constraint .ci/requirements.txt maturin
      - name: Pack the source, and install from it
        run: |
          maturin sdist --out wheels
          python -m pip install wheels/*.tar.gz
          rulesim test
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$(rulesim --version)" = "rulesim ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-source
          path: wheels
          if-no-files-found: error

  playground:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          package-manager-cache: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: npm ci && npm run build
        working-directory: playground
      - uses: actions/upload-pages-artifact@v4
        with:
          path: playground/dist

  publish-archives:
    if: github.ref_type == 'tag'
    needs: [build, source, playground]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: "{archive,wheel}-*"
          merge-multiple: true
      - run: |
          sha256sum rulesim-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes rulesim-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  publish-wheels:
    if: github.ref_type == 'tag'
    needs: [build, source, playground]
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: wheel-*
          merge-multiple: true
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1

  publish-playground:
    if: github.ref_type == 'tag'
    needs: [build, source, playground]
    runs-on: ubuntu-24.04
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    permissions:
      id-token: write
      pages: write
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
