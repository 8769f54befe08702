#!/usr/bin/env bash
# Builds the wheel and the npm package for this machine, into target/packages. With --debug, from a quick build.
set -euo pipefail
cd "$(dirname "$0")/../.."
out="$PWD/target/packages"
profile=release
flags=(--release)
if [ "${1:-}" = --debug ]; then
  profile=debug
  flags=(--profile dev)
fi

rm -rf "$out"
[ -d target/python ] || python3 -m venv target/python
target/python/bin/pip install -q 'maturin>=1.9,<2'
(cd .ci/package && ../../target/python/bin/maturin build --locked "${flags[@]}" --out "$out")

cargo build --locked "${flags[@]}"
platform="$out/binaries/$(node -p 'process.platform + "-" + process.arch')"
mkdir -p "$platform"
cp "target/$profile/rulebook" "$platform"
node .ci/package/pack-npm.mjs "$out/binaries" "$out"
rm -r "$out/binaries"
