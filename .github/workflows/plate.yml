name: Autonomy
on:
  schedule: [{ cron: '17 3 * * *' }]
  workflow_dispatch:
    inputs:
      risk: { description: 'Tolerance for this run: off, low, medium or high', type: string }
      epic: { description: Number of an Epic to plan, type: string }
      procedure: { description: Id of a procedure to run now, type: string }
  issue_comment: { types: [created] }
  workflow_run: # zizmor: ignore[dangerous-triggers] only a reason to look; nothing from that run is used
    workflows: [CI] # the names of your CI workflows
    types: [completed]
  check_suite: { types: [completed] } # CI outside Actions
  status:
  pull_request: { types: [closed, labeled, unlabeled, ready_for_review] }
  pull_request_review: { types: [submitted] }
permissions: {}
jobs:
  autonomy:
    uses: plate/autonomy/.github/workflows/autonomy.yml@v1
    permissions:
      actions: write
      checks: read
      contents: write
      discussions: write
      issues: write
      pull-requests: write
      statuses: write
    with:
      risk: ${{ inputs.risk }}
      epic: ${{ inputs.epic }}
      procedure: ${{ inputs.procedure }}
      app-id: ${{ vars.PLATE_APP_ID }}
    secrets:
      github-token: ${{ secrets.PLATE_TOKEN }}
      app-key: ${{ secrets.PLATE_APP_KEY }}
      model-key: ${{ secrets.PLATE_MODEL_KEY }}
