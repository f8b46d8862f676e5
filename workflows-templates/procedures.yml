name: Procedures
on:
  schedule: [{ cron: '17 3 * * *' }] # no procedure runs more often than this
  workflow_dispatch: # also how one run wakes the next
    inputs:
      procedure: { description: Id of a procedure to run now, type: string }
permissions: {}
jobs:
  procedures:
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
      build-epics: false
      procedure: ${{ inputs.procedure }}
      app-id: ${{ vars.PLATE_APP_ID }}
    secrets:
      github-token: ${{ secrets.PLATE_TOKEN }}
      app-key: ${{ secrets.PLATE_APP_KEY }}
      model-key: ${{ secrets.PLATE_MODEL_KEY }} # only for procedures with an agent step
