      - name: Save the log of runs, even if the gate failed
        if: %IF_LOGGED%
        uses: actions/cache/save@v5
        with:
          path: %RUNS%
          key: ${{ steps.runs.outputs.cache-primary-key }}
