#!/usr/bin/env bash
# Installs the wheel and the npm package outside the checkout, with no cargo on the PATH, and gates a suite with each.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
bash "$checkout/.ci/package/build.sh" --debug
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

mkdir "$scratch/bin"
for program in node npm sh env sed grep mkdir; do
  ln -s "$(command -v "$program")" "$scratch/bin"
done
python3 -m venv "$scratch/python"
cd "$scratch"
(
  PATH="$scratch/bin"
  if command -v cargo; then exit 1; fi
  python/bin/pip install -q --no-index "$checkout"/target/packages/rulebook_bdd-*.whl
  npm install --offline --silent --prefix "$scratch/npm" "$checkout"/target/packages/rulebook-bdd-*.tgz

  for rulebook in "$scratch/python/bin/rulebook" "$scratch/npm/node_modules/.bin/rulebook"; do
    project="$scratch/project-${#rulebook}"
    mkdir "$project"
    cd "$project"
    "$rulebook" init >/dev/null
    "$rulebook" approve
    "$rulebook" check
    sed -i.bak 's/a 3$/a 2/' features/first-turn.feature
    status=0
    "$rulebook" check >output || status=$?
    grep "from docs.rules. See" output
    [ "$status" = 1 ]
  done
)
