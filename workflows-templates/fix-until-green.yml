# The agent, the test command and the budget come from .plate on the default branch.
name: Fix until green
on:
  workflow_run: # zizmor: ignore[dangerous-triggers] forks are skipped, and no job both runs code and may write
    workflows: [CI] # the names of your CI workflows
    types: [completed]
    branches-ignore: ['trace/**', 'task/**', 'plate/**'] # the engine looks after its own
permissions: {}
concurrency:
  group: plate-fix-${{ github.event.workflow_run.head_repository.full_name }}-${{ github.event.workflow_run.head_branch }}
jobs:
  hold:
    # Once for each push by a person with write access: never for a fork, a bot, a re-run or this workflow's own commit.
    if: >-
      github.event.workflow_run.conclusion == 'failure'
      && github.event.workflow_run.event == 'pull_request'
      && github.event.workflow_run.run_attempt == 1
      && github.event.workflow_run.head_repository.full_name == github.repository
      && github.event.workflow_run.head_branch != github.event.repository.default_branch
      && github.event.workflow_run.actor.type == 'User'
      && !contains(github.event.workflow_run.head_commit.message, 'Plate-Fix:')
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions: # a tick's, since it keeps the ledger and answers /plate commands
      actions: write
      checks: read
      contents: write
      discussions: write
      issues: write
      pull-requests: write
      statuses: write
    outputs:
      matrix: ${{ steps.hold.outputs.matrix }}
    steps:
      - id: hold
        uses: plate/autonomy@v1
        with:
          command: hold
  fix:
    name: ${{ fromJSON(needs.hold.outputs.matrix || '[]')[0].name || 'fix' }} # a later tick finds the job by this
    needs: hold
    if: needs.hold.outputs.matrix != '[]'
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      contents: read
    outputs:
      patched: ${{ steps.patch.outcome == 'success' }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.workflow_run.head_sha }}
          persist-credentials: false
      - id: agent
        uses: plate/autonomy@v1
        with:
          command: iterate
          order: ${{ fromJSON(needs.hold.outputs.matrix)[0].order }}
          goal: Make the failing tests pass by mending their cause. Do not skip, remove or loosen a test.
          model-key: ${{ secrets.PLATE_MODEL_KEY }}
      - id: patch
        # A warning means that a test was weakened.
        if: fromJSON(steps.agent.outputs.report).changed[0] && !fromJSON(steps.agent.outputs.report).warnings[0]
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: fix
          path: ${{ fromJSON(steps.agent.outputs.report).patch }}
          include-hidden-files: true # it is under .git
          if-no-files-found: error
          retention-days: 7
  push:
    needs: fix
    if: needs.fix.outputs.patched == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.workflow_run.head_sha }}
          token: ${{ secrets.PLATE_TOKEN || github.token }} # with PLATE_TOKEN, CI starts again without approval
          persist-credentials: true # for the push; nothing from the checkout is run
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: fix
          path: ${{ runner.temp }}/fix
      - env:
          BRANCH: ${{ github.event.workflow_run.head_branch }}
        run: |
          failed=$(git rev-parse HEAD)
          git apply --index "$RUNNER_TEMP/fix/change.patch"
          git diff --cached --quiet -- .github .plate || { echo 'The fix touches .github or .plate.'; exit 1; }
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --message 'fix: make the failing tests pass' --message "Plate-Fix: $failed"
          git push --force-with-lease="refs/heads/$BRANCH:$failed" origin "HEAD:refs/heads/$BRANCH"
