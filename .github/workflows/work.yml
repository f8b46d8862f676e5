name: PLATE work item

# One leg of autonomy.yml's matrix. As a workflow of its own, its wake job need not wait for the other legs.
on:
  workflow_call:
    inputs:
      order:
        description: The work order that the tick admitted.
        type: string
        required: true
    secrets:
      model-key:
        description: The model provider's key.
        required: false

permissions: {}

jobs:
  work:
    runs-on: ubuntu-latest
    permissions:
      contents: read # fetch the code
    steps:
      - uses: $/.github/actions/engine
        with:
          command: work
          order: ${{ inputs.order }}
          model-key: ${{ secrets.model-key }}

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
