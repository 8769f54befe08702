#!/usr/bin/env bash
# Turns the bank example into the test suite of a crate outside the checkout, and uses it as a team would.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
crate=$(mktemp -d)
trap 'rm -rf "$crate"' EXIT
cd "$crate"
export CARGO_TARGET_DIR="$checkout/target/adopt" CARGO_PROFILE_DEV_DEBUG=false

cat > Cargo.toml <<TOML
[package]
name = "adopter"
edition = "2024"

[[test]]
name = "rules"
harness = false

[dev-dependencies]
cucumber = "0.23"
rulebook = { path = "$checkout", default-features = false }
TOML
mkdir tests
cp "$checkout/Cargo.lock" .
cp -r "$checkout/examples/bank/features" .
sed '/^fn main/,$d' "$checkout/examples/bank/main.rs" > tests/rules.rs
echo 'fn main() -> ExitCode { Rulebook::<Bank>::new().snapshot(statement).explore(moves, facts).test() }' >> tests/rules.rs

# Runs a command that must fail, and say $1.
fails_with() {
  if "${@:2}" > output 2>&1 || ! grep -F "$1" output; then
    cat output
    echo "expected a failure that says: $1"
    exit 1
  fi
}

cargo tree --prefix none > dependencies
if grep -E '^(rand|mimalloc|include_dir|csv) ' dependencies; then
  echo "the games' dependencies are compiled without the games"
  exit 1
fi
fails_with "cargo test --test rules -- rulebook approve" cargo test
cargo test --test rules -- rulebook approve
diff -r docs/rules "$checkout/examples/bank/rules"
cargo test
if command -v cargo-nextest >/dev/null; then cargo nextest run; fi
sed -i.bak 's/Only {available} is available/Nothing is available, not even {available}/' tests/rules.rs
fails_with "Behaviour changed" cargo test
