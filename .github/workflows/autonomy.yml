name: PLATE autonomy

on:
  workflow_call:
    inputs:
      risk:
        description: Replaces the tolerance in .plate for this run and the work it admits. One of off, low, medium, high.
        type: string
        default: ''
      epic:
        description: The number of an Epic to plan. Given with risk, that tolerance stays with this Epic.
        type: string
        default: ''
      procedure:
        description: The id of a procedure to run now, within the risk tolerance.
        type: string
        default: ''
      build-epics:
        description: With false, nothing is built or merged for any Epic. Procedures still run.
        type: boolean
        default: true
      dry-run:
        description: Say what would happen, and write nothing.
        type: boolean
        default: false
      app-id:
        description: The id or client id of a GitHub App to act as.
        type: string
        default: ''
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
      github-token:
        description: A personal token to act as. Without it or an App, GITHUB_TOKEN is used.
        required: false
      app-key:
        description: The App's private key.
        required: false
      model-key:
        description: The model provider's key.
        required: false
      setup-secrets:
        description: Given to the setup action as its secrets input, and to nothing else.
        required: false
    outputs:
      result:
        description: The first that holds of stopped, needs-person, working, waiting and idle.
        value: ${{ jobs.tick.outputs.result }}
      acted:
        description: Whether the run changed anything. Always false in a dry run.
        value: ${{ jobs.tick.outputs.acted }}
      merged:
        description: How many pull requests the run merged, into any branch.
        value: ${{ jobs.tick.outputs.merged }}
      needs-person:
        description: How many things wait for a person.
        value: ${{ jobs.tick.outputs.needs-person }}
      open-epics:
        description: How many planned Epics are open.
        value: ${{ jobs.tick.outputs.open-epics }}
      tokens-left:
        description: What is left of today's tokens.
        value: ${{ jobs.tick.outputs.tokens-left }}
      score:
        description: The autopilot score, from 0 to 100.
        value: ${{ jobs.tick.outputs.score }}
      report:
        description: What the tick did and what waits, as JSON.
        value: ${{ jobs.tick.outputs.report }}

permissions: {}

jobs:
  tick:
    # Skips events that cannot change anything, and those that run from a pull request's ref. CI's events carry no
    # labels, so outside our own branches any pull request's CI counts, but only when it passes. A Trace that stands
    # on another cannot merge yet, so its first pass is left for the tick that follows the merge below it.
    # A run on a head of ours that has been replaced decides nothing, and the new head's run will follow.
    if: >-
      !startsWith(github.event_name, 'pull_request')
      && (github.event_name != 'issue_comment'
        || contains(github.event.comment.body, '/plate') && !startsWith(github.event.comment.body, '<!-- plate:'))
      && !(github.event.workflow_run.pull_requests[0].head.sha && !github.event.workflow_run.pull_requests[1]
        && (startsWith(github.event.workflow_run.head_branch, 'trace/')
          || startsWith(github.event.workflow_run.head_branch, 'feature/'))
        && (github.event.workflow_run.pull_requests[0].head.sha != github.event.workflow_run.head_sha
          || github.event.workflow_run.conclusion == 'success' && github.event.workflow_run.run_attempt == 1
          && startsWith(github.event.workflow_run.head_branch, 'trace/')
          && startsWith(github.event.workflow_run.pull_requests[0].base.ref, 'trace/')))
      && (github.event_name != 'workflow_run'
        || startsWith(github.event.workflow_run.head_branch, 'trace/')
        || startsWith(github.event.workflow_run.head_branch, 'feature/')
        || startsWith(github.event.workflow_run.head_branch, 'plate/')
        || vars.PLATE_WAKE_ON_ANY_CI != 'false' && github.event.workflow_run.conclusion == 'success'
        && (github.event.workflow_run.event == 'pull_request'
          || github.event.workflow_run.pull_requests[0]
          && github.event.workflow_run.head_branch != github.event.repository.default_branch))
      && (github.event_name != 'check_suite'
        || startsWith(github.event.check_suite.head_branch, 'trace/')
        || startsWith(github.event.check_suite.head_branch, 'feature/')
        || startsWith(github.event.check_suite.head_branch, 'plate/')
        || vars.PLATE_WAKE_ON_ANY_CI != 'false' && github.event.check_suite.conclusion == 'success'
        && github.event.check_suite.pull_requests[0]
        && github.event.check_suite.head_branch != github.event.repository.default_branch)
      && (github.event_name != 'status'
        || github.event.state != 'pending' && github.event.context != 'plate/verify'
        && (contains(join(github.event.branches.*.name), 'trace/')
          || contains(join(github.event.branches.*.name), 'feature/')
          || contains(format(',{0}', join(github.event.branches.*.name)), ',plate/')
          || vars.PLATE_WAKE_ON_ANY_CI != 'false' && github.event.state == 'success' && github.event.branches[0]
          && !contains(github.event.branches.*.name, github.event.repository.default_branch)))
    runs-on: ubuntu-latest
    timeout-minutes: 90 # it may wait an hour for GitHub's rate limit
    # A newcomer displaces the pending tick, which is harmless unless that one carries inputs.
    # Those get a group of their own; the ledger's lease still orders them.
    concurrency:
      group: plate-tick-${{ (github.event.inputs.risk || github.event.inputs.epic || github.event.inputs.procedure || inputs.epic || inputs.procedure || inputs.dry-run) && github.run_id || 'shared' }}
      cancel-in-progress: false
    permissions:
      actions: write # read results, dispatch the next run
      checks: read # see CI
      contents: write # push, merge, keep the ledger ref
      discussions: write # dashboard and ledger
      issues: write # plans, labels, closing
      pull-requests: write # open and retarget
      statuses: write # plate/verify
    outputs:
      matrix: ${{ steps.tick.outputs.matrix }}
      result: ${{ steps.tick.outputs.result }}
      acted: ${{ steps.tick.outputs.acted }}
      merged: ${{ steps.tick.outputs.merged }}
      needs-person: ${{ steps.tick.outputs.needs-person }}
      open-epics: ${{ steps.tick.outputs.open-epics }}
      tokens-left: ${{ steps.tick.outputs.tokens-left }}
      score: ${{ steps.tick.outputs.score }}
      report: ${{ steps.tick.outputs.report }}
    steps:
      - id: tick
        uses: $/.github/actions/engine
        with:
          command: tick
          risk: ${{ inputs.risk }}
          epic: ${{ inputs.epic }}
          procedure: ${{ inputs.procedure }}
          build-epics: ${{ inputs.build-epics }}
          dry-run: ${{ inputs.dry-run }}
          github-token: ${{ secrets.github-token || github.token }}
          app-id: ${{ inputs.app-id }}
          app-key: ${{ secrets.app-key }}

  item:
    # A later tick finds this job by the hold's id in its name.
    name: ${{ matrix.item.name }}
    needs: tick
    # An empty matrix is an error, not a skip.
    if: needs.tick.outputs.matrix != '' && needs.tick.outputs.matrix != '[]'
    strategy:
      fail-fast: false
      matrix:
        # act evaluates this even when the tick was skipped, and its output is then not JSON.
        item: ${{ fromJSON(needs.tick.result == 'success' && needs.tick.outputs.matrix || '[]') }}
    permissions:
      actions: write # for its wake job
      contents: read # for its work job
    uses: $/.github/workflows/work.yml
    with:
      order: ${{ matrix.item.order }}
      runner: ${{ inputs.runner }}
      timeout-minutes: ${{ inputs.timeout-minutes }}
      setup-action: ${{ inputs.setup-action }}
    secrets:
      model-key: ${{ secrets.model-key }}
      setup-secrets: ${{ secrets.setup-secrets }}

  wake:
    # A fork's token cannot dispatch. Of labels only the knob's matter, and not the risk that the engine shows on its own.
    # Nor does the App's own merge: the tick that made it went on from there. A merge queue's may bear the App's name
    # too, so the engine labels what it queues.
    if: >-
      startsWith(github.event_name, 'pull_request')
      && !(github.event.action == 'closed' && !contains(github.event.pull_request.labels.*.name, 'plate:queued')
        && github.event.sender.type == 'Bot' && github.event.sender.login == github.event.pull_request.user.login)
      && github.event.pull_request.head.repo.full_name == github.repository
      && (github.event.label.name == 'auto-merge'
        || (!github.event.label
          || startsWith(github.event.label.name, 'need:')
          || startsWith(github.event.label.name, 'risk:')
          && (github.event.sender.type != 'Bot' || contains(github.event.pull_request.labels.*.name, 'auto-merge')))
        && (startsWith(github.event.pull_request.head.ref, 'trace/')
          || startsWith(github.event.pull_request.head.ref, 'feature/')
          || startsWith(github.event.pull_request.head.ref, 'plate/')
          || github.event.action != 'closed' && contains(github.event.pull_request.labels.*.name, 'auto-merge')))
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      actions: write # dispatch a run on the default branch
    steps:
      - uses: $/.github/actions/engine
        with:
          command: wake
          dry-run: ${{ inputs.dry-run }}
