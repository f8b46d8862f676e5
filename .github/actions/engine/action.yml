name: PLATE autonomy engine
description: The JavaScript action inside plate/autonomy. Use the root action or the reusable workflow instead.
inputs:
  command:
    description: cycle, tick, work, wake or status.
    default: cycle
  risk:
    description: Replaces the tolerance in .plate for this run and the work it admits. One of off, low, medium, high.
    default: ''
  epic:
    description: The number of an Epic to plan. Given with risk, that tolerance stays with this Epic.
    default: ''
  procedure:
    description: The id of a procedure to run. This release has none, so any value is refused.
    default: ''
  dry-run:
    description: Say what would happen, and write nothing.
    default: 'false'
  github-token:
    description: The token for GitHub. With a personal token, CI starts without approval.
    default: ${{ github.token }}
  app-id:
    description: The id or client id of a GitHub App to act as.
    default: ''
  app-key:
    description: That App's private key.
    default: ''
  model-key:
    description: The model provider's key. No agent, setup or test is given it.
    default: ''
  order:
    description: For the work command, the order field of one entry in a tick's matrix.
    default: ''
outputs:
  matrix:
    description: For the tick command, a JSON list with the name and order of each admitted work item.
  report:
    description: What the run did and what waits, as JSON.
runs:
  using: node24
  main: ../../../dist/index.js
