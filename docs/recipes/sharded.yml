name: Rulebook, sharded

on: pull_request

permissions:
  contents: read

env:
  RULEBOOK_GIT: ${{ vars.RULEBOOK_GIT }}

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: cargo +stable install --locked --git "$RULEBOOK_GIT" rulebook
      - env:
          INDEX: ${{ matrix.shard }}
          COUNT: ${{ strategy.job-total }}
        run: rulebook build --shard "$INDEX/$COUNT" --emit-messages "shard-$INDEX.ndjson"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.ndjson
          overwrite: true

  gate:
    needs: shard
    # It runs after a failed shard too: GitHub counts a skipped job as passed.
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: cargo +stable install --locked --git "$RULEBOOK_GIT" rulebook
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
      - run: rulebook check --messages shard-*.ndjson
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: books
          path: target/rulebook
          overwrite: true
