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
name = "my-rules"
harness = false

[dev-dependencies]
cucumber = "0.23"
rulebook = { path = "$checkout", default-features = false }
tracing = "0.1"
tracing-subscriber = "0.3"
TOML
mkdir tests
cp "$checkout/Cargo.lock" .
cp -r "$checkout/examples/bank/features" .
sed '/^fn main/,$d' "$checkout/examples/bank/main.rs" > tests/my-rules.rs
cat >> tests/my-rules.rs <<'RUST'
#[then("the ledger is lost")]
fn lose(_: &mut Bank) {
    tracing::info!("looking for the ledger");
    panic!("it is gone");
}

fn main() -> ExitCode {
    tracing_subscriber::fmt().with_writer(rulebook::Log::default).init();
    Rulebook::<Bank>::new().snapshot(statement).explore(moves, facts).always("@always").test()
}
RUST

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
count=$(cargo tree --package rulebook --prefix none | sed 's/ (\*)$//' | sort -u | wc -l)
if [ "$count" -gt 190 ]; then
  echo "the library needs $count crates, and may need at most 190"
  exit 1
fi
fails_with "cargo test --test my-rules -- rulebook approve" cargo test
cargo test --test my-rules -- rulebook approve
diff -r docs/rules "$checkout/examples/bank/rules"
cargo test
if command -v cargo-nextest >/dev/null; then cargo nextest run; fi
sed -i.bak 's/Only {available} is available/Nothing is available, not even {available}/' tests/my-rules.rs
fails_with "Behaviour changed" cargo test
printf 'Feature: Ledger\nScenario: Losing it\nThen the ledger is lost\n' > features/ledger.feature
fails_with "INFO my_rules: looking for the ledger" cargo test "Losing it"
