name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  install:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: tools/check-install.sh

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          # Without the static runtime, Windows asks for the Visual C++ redistributable.
          - { os: windows-latest, target: x86_64-pc-windows-msvc, rustflags: -C target-feature=+crt-static }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.os }}
    env:
      NAME: mapwright-${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo test --workspace --locked
      - run: cargo run --release --locked -- demo
      - name: Pack the program with its manual
        run: |
          mkdir "$NAME" packed
          program=target/release/mapwright
          if [ "$RUNNER_OS" = Windows ]; then program=$program.exe; fi
          cp -r "$program" README.md LICENSE-* docs "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "packed/$NAME.zip" "$NAME"
          else
            tar czf "packed/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: packed/*

  publish:
    if: github.ref_type == 'tag'
    needs: [install, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum mapwright-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" mapwright-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
