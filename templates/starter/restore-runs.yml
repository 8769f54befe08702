      # A cache cannot be changed, so each run saves a new one, and the next restores the newest.
      - name: Restore the log of runs, for the trends
        id: runs
        uses: actions/cache/restore@v5
        with:
          path: %RUNS%
          key: %ID%.runs.${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: %ID%.runs.
