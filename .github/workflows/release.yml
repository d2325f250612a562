name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  tests:
    uses: ./.github/workflows/tests.yml
  release:
    needs: tests
    permissions:
      contents: write
    runs-on: ubuntu-24.04
    env:
      RUSTFLAGS: -C target-feature=+crt-static
      TARGET: x86_64-unknown-linux-gnu
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build the wheel and the static binary
        run: |
          pipx run maturin build --profile dist --target "$TARGET" --out dist
          cp "target/$TARGET/dist/exerciser" dist/exerciser-x86_64-linux
      - name: Mark Lab 6 with each
        run: |
          pipx install dist/*.whl
          exerciser check lab6 --all fixtures/submissions/lab6/correct
          dist/exerciser-x86_64-linux check lab6 --all fixtures/submissions/lab6/correct
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes
