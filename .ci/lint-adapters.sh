#!/usr/bin/env bash
# Lints and type-checks the Python and Java adapters. `npm --prefix tests` does that for the JavaScript one.
set -euo pipefail
cd "$(dirname "$0")/.."

adapters=templates/runners
python=${PYTHON:-target/python/bin/python}
"$python" -m ruff check --no-cache --line-length 100 --select E,F,W,I,B,UP --target-version py38 "$adapters"
"$python" -m ruff format --no-cache --line-length 100 --check "$adapters"
# behave has no type hints.
"$python" -m mypy --strict --ignore-missing-imports --cache-dir target/mypy "$adapters"

# The agent must load in a JVM as old as 8.
javac --release 8 -Xlint:all,-options -Werror -d target/agent-lint "$adapters"/*.java
