# Save this as .github/workflows/verify.yml, and set the three variables below.
name: Verify
on: [push, pull_request]
permissions:
  contents: read
env:
  ASSIGNMENT: hw3
  EXERCISER_GIT: https://github.com/OWNER/exerciser
  EXERCISER_REV: v0.2.0 # a tag or a commit
jobs:
  verify:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/exerciser
          key: exerciser-ubuntu-24.04-${{ env.EXERCISER_REV }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$EXERCISER_GIT" --rev "$EXERCISER_REV" --bin exerciser exerciser
      # It is saved now, since a job that fails saves nothing at its end.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/.cargo/bin/exerciser
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - run: exerciser verify "$ASSIGNMENT" --format github
      - id: pending
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: pending
          path: ${{ env.ASSIGNMENT }}/cases/**/*.new
          if-no-files-found: ignore
      - if: failure() && steps.pending.outputs.artifact-id
        run: |
          cat >>"$GITHUB_STEP_SUMMARY" <<END
          To accept or reject these changes, run this in your checkout, and commit:

              gh run download $GITHUB_RUN_ID --name pending --dir $ASSIGNMENT/cases
              exerciser review $ASSIGNMENT
          END
