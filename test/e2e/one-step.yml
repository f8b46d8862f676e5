name: Autonomy
on:
  schedule: [{ cron: '17 3 * * *' }]
  workflow_dispatch:
  issue_comment: { types: [created] }
  workflow_run: { workflows: [CI], types: [completed] }
jobs:
  cycle:
    runs-on: ubuntu-latest
    permissions:
      actions: write
      checks: read
      contents: write
      discussions: write
      issues: write
      pull-requests: write
      statuses: write
    steps:
      - uses: plate/autonomy@v1
        with:
          github-token: ${{ secrets.PLATE_TOKEN }}
