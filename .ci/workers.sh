#!/usr/bin/env bash
# Lints the Python and Java of the workers and their examples, and runs each example's gate.
# Their JavaScript is linted with the rest, by `npm --prefix tests run lint` and `types`.
set -euo pipefail
cd "$(dirname "$0")/.."
rulebook="$PWD/target/debug/rulebook"
PATH="$PWD/target/python/bin:$PATH"

python_settings=.ci/workers/pyproject.toml
python_folders=(src/run/worker/python examples/lending)
ruff check --config "$python_settings" "${python_folders[@]}" tests/interop/workers/behave
ruff format --check --config "$python_settings" "${python_folders[@]}" tests/interop/workers/behave
mypy --config-file "$python_settings" "${python_folders[@]}"
mvn --batch-mode --quiet --file .ci/workers/pom.xml test-compile pmd:check

# The tests' own cucumber-js has the version that the example names.
ln -sfn ../../tests/node_modules examples/bike-hire/node_modules
for example in bike-hire lending car-park; do
  (cd "examples/$example" && "$rulebook" check)
done
