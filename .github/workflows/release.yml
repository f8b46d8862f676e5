name: Release

on:
  workflow_dispatch:
    inputs:
      version:
        description: The version in package.json, such as 1.2.0
        type: string
        required: true

permissions: {}

concurrency:
  group: release

jobs:
  # Installing runs other people's code, so it happens where the token cannot write.
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read # fetch the code
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 26
          package-manager-cache: false
      - run: npm run -s setup && npm run -s check:dist

  tag:
    needs: check
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write # push the tags
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: true # for the push
      - env:
          VERSION: ${{ inputs.version }}
        run: scripts/release.sh "$VERSION"
