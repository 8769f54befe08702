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
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          # These two are static, and so run on any Linux. `platform` is Node's name for it.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl, platform: linux-x64 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, platform: linux-arm64 }
          - { os: macos-latest, target: aarch64-apple-darwin, platform: darwin-arm64 }
          - { os: macos-latest, target: x86_64-apple-darwin, platform: darwin-x64 }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, platform: win32-x64, extension: .exe }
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
      - if: endsWith(matrix.target, 'musl')
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - name: Build
        env:
          CC_x86_64_unknown_linux_musl: musl-gcc
          CC_aarch64_unknown_linux_musl: musl-gcc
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
      - name: Build the wheel, and set the binary aside for npm
        if: matrix.platform
        env:
          PLATFORM: ${{ matrix.platform }}
          CC_x86_64_unknown_linux_musl: musl-gcc
          CC_aarch64_unknown_linux_musl: musl-gcc
        run: |
          tags=()
          if [[ $TARGET == *musl ]]; then tags=(--compatibility manylinux2014 musllinux_1_2); fi
          (cd .ci/package && pipx run maturin build --release --locked --target "$TARGET" --out ../.. "${tags[@]}")
          mkdir -p "binaries/$PLATFORM"
          cp "$BINARY" "binaries/$PLATFORM"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: |
            rulebook-*.tar.gz
            rulebook_bdd-*.whl
            binaries

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          node .ci/package/pack-npm.mjs binaries .
          files=(rulebook-*.tar.gz rulebook_bdd-*.whl rulebook-bdd-*.tgz)
          sha256sum "${files[@]}" > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes "${files[@]}" SHA256SUMS
