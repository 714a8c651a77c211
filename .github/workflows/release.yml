name: Release

# A tag such as v0.1.0 publishes the archives. A run by hand only builds and tries them.
on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  archive:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # These containers have glibc 2.28, so their binaries run on RHEL 8, Debian 10 and all that is newer.
          - name: linux-x86_64
            runner: ubuntu-24.04
            container: quay.io/pypa/manylinux_2_28_x86_64
          - name: linux-aarch64
            runner: ubuntu-24.04-arm
            container: quay.io/pypa/manylinux_2_28_aarch64
          - name: darwin-arm64
            runner: macos-15
          - name: darwin-x86_64
            runner: macos-15-intel
          - name: windows-x86_64
            runner: windows-2025
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 150
    env:
      CARGO_INCREMENTAL: "0"
      INQUEST_NO_DOWNLOAD: "1"
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install clang and rustup
        if: runner.os == 'Linux'
        run: |
          dnf install -y clang llvm
          curl --proto '=https' --tlsv1.2 -fsS https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - name: Install a clang that compiles to WebAssembly
        if: runner.os == 'macOS'
        run: |
          brew install llvm
          echo "CC_wasm32_unknown_unknown=$(brew --prefix llvm)/bin/clang" >>"$GITHUB_ENV"
      - name: Link the C runtime in
        if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >>"$GITHUB_ENV"
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - run: deploy/archive dist
      - name: Try the archive
        env:
          PLATFORM: ${{ matrix.name }}
        run: deploy/try-archive dist/inquest-*-"$PLATFORM".tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Check the sums, and that the tag is the version that was built
        run: sha256sum --check inquest-"${GITHUB_REF_NAME#v}"-*.sha256
      - name: Publish
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./inquest-*
