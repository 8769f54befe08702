name: %NAME%

on:
  pull_request:
  push:
    branches: [%BRANCH%]

permissions:
  contents: read

concurrency:
  group: %ID%-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-latest
%DEFAULTS%
    steps:
      - uses: actions/checkout@v5
        with:
          # A pull request is checked out as a merge commit, whose first parent is the base.
          # A push needs every commit, for the site's history.
          fetch-depth: ${{ github.event_name == 'push' && '0' || '2' }}
          persist-credentials: false
%STEPS%
%RESTORE_RUNS%
      - name: Run the suite, and check it against the approved pages
        id: check
        env:
          RULEBOOK_REPO_URL: ${{ github.server_url }}/${{ github.repository }}/blob/${{ github.sha }}%LINK_PATH%
        run: %RULEBOOK% check
      # If the gate failed, the comment shows why. If it passed, the comment shows what was approved.
      - name: Describe what this pull request changes
        if: github.event_name == 'pull_request'
        run: %RULEBOOK% diff --base HEAD^1
      - name: Keep the books and the review
        if: ${{ !cancelled() && steps.check.outcome != 'skipped' }}
        uses: actions/upload-artifact@v7
        with:
          name: books
          path: %OUT%
          overwrite: true
      - name: Add the history to the books
        if: github.event_name == 'push'
        env:
          RULEBOOK_REPO_URL: ${{ github.server_url }}/${{ github.repository }}/blob/${{ github.sha }}%LINK_PATH%
        run: %RULEBOOK% build --history
      - if: github.event_name == 'push'
        uses: actions/upload-pages-artifact@v5
        with:
          path: %SITE%
%SAVE_RUNS%

  comment:
    needs: gate
    # Forks and Dependabot get a read-only token. Their summary is on the run's own page.
    if: >-
      !cancelled() && github.event_name == 'pull_request' &&
      github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]'
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: books
      - name: Post the summary, or update it in place
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: |
          {
            echo '<!-- %ID% comment -->'
            cat summary.md
            echo
            echo "The books and review.html are in [this run's artifact]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID)."
          } > comment.md
          issues="repos/$GITHUB_REPOSITORY/issues"
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- %ID% comment -->"))) | .id'
          id=$(gh api --paginate "$issues/$PULL_REQUEST/comments" --jq "$ours" | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field body=@comment.md
          else
            gh api --silent "$issues/$PULL_REQUEST/comments" --field body=@comment.md
          fi
