      # Set one of these variables in the repository, unless your own dependencies bring Rulebook.
      - name: Install Rulebook
        env:
          RULEBOOK_ARCHIVE: ${{ vars.RULEBOOK_ARCHIVE }} # the address of a release's archive for Linux
          RULEBOOK_GIT: ${{ vars.RULEBOOK_GIT }} # or that of Rulebook's source
        run: |
          for folder in {"$PWD","$GITHUB_WORKSPACE"}/{node_modules/.bin,.venv/bin}; do
            if [ -x "$folder/rulebook" ]; then
              echo "$folder" >> "$GITHUB_PATH"
              exit
            fi
          done
          if command -v rulebook; then
            rulebook --version
          elif [ -n "$RULEBOOK_ARCHIVE" ]; then
            curl --fail --silent --show-error --location "$RULEBOOK_ARCHIVE" | sudo tar xzf - -C /usr/local/bin rulebook
          else
            rustup update --no-self-update stable
            cargo +stable install --locked --git "${RULEBOOK_GIT:?set RULEBOOK_ARCHIVE or RULEBOOK_GIT}" rulebook
          fi
