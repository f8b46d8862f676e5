name: PLATE work item

# One leg of autonomy.yml's matrix. As a workflow of its own, its wake job need not wait for the other legs.
on:
  workflow_call:
    inputs:
      order:
        description: The work order that the tick admitted.
        type: string
        required: true
      runner:
        description: The runner for work jobs. A label, or JSON such as ["self-hosted", "linux"].
        type: string
        default: ubuntu-latest
      timeout-minutes:
        description: The time limit of a work job. Keep it above engine.work_minutes, so that unfinished work is saved.
        type: number
        default: 360
      setup-action:
        description: Run .github/actions/plate-setup from the default branch before each work item.
        type: boolean
        default: false
    secrets:
      model-key:
        description: The model provider's key.
        required: false
      setup-secrets:
        description: Given to the setup action as its secrets input, and to nothing else.
        required: false

permissions: {}

jobs:
  work:
    runs-on: ${{ (startsWith(inputs.runner, '[') || startsWith(inputs.runner, '{')) && fromJSON(inputs.runner) || inputs.runner }}
    timeout-minutes: ${{ inputs.timeout-minutes }}
    permissions:
      contents: read # fetch the code
    steps:
      # A failure in these two is handed in as a fault. A job that ended with no result would be charged its hold.
      - id: prepare
        if: inputs.setup-action
        continue-on-error: true
        uses: $/.github/actions/engine
        with:
          command: prepare
          order: ${{ inputs.order }}
          model-key: ${{ secrets.model-key }}
      - id: setup
        if: steps.prepare.outcome == 'success'
        continue-on-error: true
        uses: ./.github/actions/plate-setup
        with:
          secrets: ${{ secrets.setup-secrets }}
      - uses: $/.github/actions/engine
        with:
          command: work
          order: ${{ inputs.order }}
          model-key: ${{ secrets.model-key }}
          setup-outcome: ${{ steps.prepare.outcome == 'failure' && 'failure' || steps.setup.outcome }}

  wake:
    needs: work
    if: always()
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      actions: write # dispatch the run that collects the result
    steps:
      - uses: $/.github/actions/engine
        with:
          command: wake
