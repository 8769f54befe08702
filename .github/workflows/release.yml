name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, extension: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: rulebook${{ matrix.extension }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build
        run: |
          rustup update --no-self-update stable
          rustup target add "$TARGET"
          cargo build --release --locked --target "$TARGET"
      - name: Check that it is this version, and draws the approved pages
        if: matrix.target != 'x86_64-apple-darwin'
        run: |
          test "$("target/$TARGET/release/$BINARY" --version)" = "rulebook ${GITHUB_REF_NAME#v}"
          "target/$TARGET/release/$BINARY" check
      - name: Pack
        run: |
          cp "target/$TARGET/release/$BINARY" .
          tar czf "rulebook-$TARGET.tar.gz" "$BINARY" README.md LICENSE
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: rulebook-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum rulebook-*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes rulebook-*.tar.gz SHA256SUMS
