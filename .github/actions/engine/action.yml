name: PLATE autonomy engine
description: The JavaScript action inside plate/autonomy. Use the root action or the reusable workflow instead.
inputs:
  command:
    description: cycle, status, hold or iterate; or the reusable workflow's tick, prepare, work and wake.
    default: cycle
  risk:
    description: Replaces the tolerance in .plate for this run and the work it admits. One of off, low, medium, high.
    default: ''
  epic:
    description: The number of an Epic to plan. Given with risk, that tolerance stays with this Epic.
    default: ''
  procedure:
    description: The id of a procedure to run now, within the risk tolerance.
    default: ''
  build-epics:
    description: With false, nothing is built or merged for any Epic. Procedures still run.
    default: 'true'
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
  goal:
    description: For the iterate command, what the agent should achieve in the workspace.
    default: ''
  until:
    description: For the iterate command, the shell command that succeeds once the goal is met. By default, engine.test.
    default: ''
  agent:
    description: For the iterate command, claude, codex, gemini, copilot or a command. By default, engine.agent.
    default: ''
  setup-outcome:
    description: For the work command, the outcome of the step that ran the setup action.
    default: ''
  order:
    description: For the prepare, work and iterate commands, the order field of one entry in the matrix output.
    default: ''
outputs:
  matrix:
    description: For the tick and hold commands, a JSON list with the name and order of each admitted work item.
  result:
    description: The first that holds of stopped, needs-person, working, waiting and idle.
  acted:
    description: Whether the run changed anything. Always false in a dry run.
  merged:
    description: How many pull requests the run merged, into any branch.
  needs-person:
    description: How many things wait for a person.
  open-epics:
    description: How many planned Epics are open.
  tokens-left:
    description: What is left of today's tokens.
  score:
    description: The autopilot score, from 0 to 100.
  report:
    description: What the run did and what waits, as JSON.
runs:
  using: node24
  main: ../../../dist/index.js
