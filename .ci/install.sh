#!/usr/bin/env bash
# Installs the last commit from its package and from git, and builds the embedded books in an empty folder.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR="$checkout/target"

# In a container, the checkout may be another user's.
git config --file "$scratch/gitconfig" safe.directory '*'
GIT_CONFIG_GLOBAL="$scratch/gitconfig" git clone -q "$checkout" "$scratch/clone"
cd "$scratch/clone"
cargo package --locked --no-verify --target-dir "$scratch"
tar xzf "$scratch"/package/rulebook-*.crate -C "$scratch"
cargo install --locked --debug --root "$scratch/from-package" --path "$scratch"/rulebook-*/
cargo install --locked --debug --root "$scratch/from-git" --git "file://$scratch/clone"
for root in from-package from-git; do
  cd "$scratch/$root"
  bin/rulebook
  # Only `approve` writes the file that tells git about the records.
  diff -r --exclude .gitattributes target/rulebook/markdown "$scratch/clone/docs/rules"
done
