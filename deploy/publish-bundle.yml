# Publishes "ask this codebase" on each push. Copy it to .github/workflows/ of the repository to be asked about, and set:
#   the variable INQUEST_ARCHIVE    the URL of a release's archive for linux-x86_64
#   the variable INQUEST_SHA256     the checksum that is published beside it
#   the secret FERMYON_CLOUD_TOKEN  a personal access token
# The application holds the repository's source and history, and `public=true` lets anyone read them.
name: Publish the bundle

on:
  push:
    branches: [main]

permissions:
  contents: read

concurrency: publish-bundle

jobs:
  publish:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # The whole history, with its tags.
          fetch-depth: 0
          persist-credentials: false

      - name: Install Inquest
        working-directory: ${{ runner.temp }}
        env:
          ARCHIVE: ${{ vars.INQUEST_ARCHIVE }}
          SHA256: ${{ vars.INQUEST_SHA256 }}
        run: |
          curl --fail --location --output inquest.tar.gz "$ARCHIVE"
          echo "$SHA256  inquest.tar.gz" | sha256sum --check
          mkdir inquest
          tar -xzf inquest.tar.gz --strip-components=1 -C inquest
          echo "$PWD/inquest/bin" >>"$GITHUB_PATH"

      - name: Build
        run: inquest edge build --bundle . --target fermyon-cloud --out "$RUNNER_TEMP/edge"

      - uses: fermyon/actions/spin/setup@v1

      - name: Deploy
        env:
          TOKEN: ${{ secrets.FERMYON_CLOUD_TOKEN }}
        run: |
          spin cloud login --token "$TOKEN"
          spin cloud deploy --from "$RUNNER_TEMP/edge/spin.toml" --variable public=true
