import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { LocalGitHub, Run } from './index.js';
import { client, pullWith, shop, start } from './rig.js';

const workflows = (triggers: Record<string, string>) => ({
  files: Object.fromEntries(
    Object.entries(triggers).map(([name, on]) => [
      `.github/workflows/${name}.yml`,
      `name: ${name}\non: ${on}\njobs: { build: {} }`,
    ]),
  ),
});

/** Completes the queued runs, and tells what they were. */
function drain({ actions }: LocalGitHub): string[] {
  return actions.queued().map((run) => {
    actions.completeRun(run);
    return `${run.name} ${run.event}`;
  });
}

function only(runs: Run[]): Run {
  expect(runs).toHaveLength(1);
  return runs[0] as Run;
}

test('types, branches and paths filter events', async () => {
  const github = await start(
    workflows({
      push: `{ push: { branches: ['release/**', '!release/old'] } }`,
      docs: `{ pull_request: { branches: [main], paths: ['**/*.md'] } }`,
      done: '{ pull_request: { types: [closed] }, pull_request_review: , issue_comment: { types: [created] } }',
    }),
  );
  const { writer } = github;
  const { number } = pullWith(github, 'release/1/a', { 'a.md': '1' });
  expect(drain(github)).toEqual(['push push', 'docs pull_request']);
  pullWith(github, 'release/old', { 'a.js': '1' });
  pullWith(github, 'stacked', { 'b.md': '1' }, 'release/old');
  writer.commit('release/1/a', { 'a.md': '2' }, { message: 'Typo [skip ci]' });
  expect(drain(github)).toEqual([]);

  writer.comment(number, 'Hello');
  github.admin.review(number);
  const sha = writer.merge(number);
  expect(github.actions.queued()).toMatchObject([
    { ref: 'refs/heads/main', payload: { comment: { body: 'Hello' }, issue: { pull_request: {} } } },
    { ref: `refs/pull/${number}/merge`, actor: 'admin', payload: { review: { state: 'approved' } } },
    { ref: 'refs/heads/main', sha, payload: { action: 'closed', pull_request: { merged: true } } },
  ]);
});

test('GITHUB_TOKEN starts only dispatches, and its pull request runs are held', async () => {
  const github = await start(workflows({ all: '[push, pull_request, issue_comment, status, workflow_dispatch]' }));
  const bot = github.as(github.tokens.actions);
  const sha = bot.commit('topic', { a: '1' });
  bot.openPull({ head: 'topic' });
  bot.comment(1, 'Hello');
  bot.setStatus(sha, 'verify');
  bot.dispatch('all.yml');
  expect(drain(github)).toEqual(['all workflow_dispatch']);

  const { actions } = client(github, github.tokens.actions).rest;
  const held = { ...shop, run_id: only(github.actions.held()).id };
  const listed = await actions.listWorkflowRunsForRepo({ ...shop, head_sha: sha, status: 'action_required' });
  expect(listed.data.workflow_runs).toMatchObject([{ id: held.run_id, status: 'completed' }]);
  expect((await actions.listJobsForWorkflowRun(held)).data.jobs).toEqual([]);
  github.settings.actionsMayApproveRuns = false;
  await expect(actions.approveWorkflowRun(held)).rejects.toMatchObject({ status: 403 });
  github.settings.actionsMayApproveRuns = true;
  const queued = new Promise<Run>((resolve) => github.actions.onQueued(resolve));
  await actions.approveWorkflowRun(held);
  expect((await queued).id).toBe(held.run_id);
});

test('a stranger’s fork is held too, and its jobs can only read', async () => {
  const github = await start(workflows({ ci: 'pull_request' }));
  github.fork(github.stranger).commit('patch', { a: '1' });
  github.stranger.openPull({ head: 'stranger:patch' });
  const run = only(github.actions.held());
  github.actions.approve(run);
  const { token } = github.actions.startJob(run, { name: 'build' });

  expect(github.as(token).pull(1).head.repo.full_name).toBe('stranger/shop');
  expect(() => github.as(token).comment(1, 'Hello')).toThrow('not accessible');
});

test('CI plays on the test merge, reports on the head, and is followed by workflow_run', async () => {
  const github = await start(
    workflows({
      ci: 'pull_request',
      after: '{ workflow_run: { workflows: [ci], types: [completed], branches: [topic] } }',
    }),
  );
  const sha = github.writer.commit('topic', { ours: 'ours ' });
  github.writer.commit('main', { theirs: 'theirs' });
  github.writer.openPull({ head: 'topic' });

  const result = await github.actions.play(only(github.actions.queued()), { command: 'cat ours theirs; exit 1' });
  expect(result).toEqual({ conclusion: 'failure', output: 'ours theirs' });
  const { data } = await client(github).rest.checks.listForRef({ ...shop, ref: sha });
  expect(data.check_runs).toMatchObject([{ name: 'build', conclusion: 'failure', app: { slug: 'github-actions' } }]);
  expect(only(github.actions.queued()).payload).toMatchObject({
    workflow_run: { head_sha: sha, conclusion: 'failure' },
  });

  drain(github);
  github.writer.commit('topic', { theirs: 'a conflict' });
  expect(drain(github)).toEqual([]);
});

test('a dispatched run’s checks satisfy no rule', async () => {
  const github = await start(workflows({ ci: 'workflow_dispatch' }));
  github.protect({ requiredChecks: ['build'] });
  pullWith(github, 'topic', { a: '1' });
  github.writer.dispatch('ci.yml', {}, 'topic');

  expect((await github.actions.play(only(github.actions.queued()))).conclusion).toBe('success');
  expect(() => github.writer.merge(1)).toThrow('"build" is expected');
});

test('outside CI raises status and check_suite, and a chain of workflow_run stops after three', async () => {
  const github = await start(
    workflows({
      wake: `{ status: , check_suite: , schedule: [{ cron: '0 3 * * *' }] }`,
      loop: '{ workflow_run: { workflows: [loop] }, workflow_dispatch: }',
    }),
  );
  const sha = github.writer.commit('topic', { a: '1' });
  github.writer.setStatus(sha, 'lint');
  github.as(github.tokens.app).addCheck(sha, 'build');
  github.actions.schedule();
  expect(github.actions.queued().map((run) => run.payload)).toMatchObject([
    { context: 'lint', branches: [{ name: 'topic' }] },
    { check_suite: { head_branch: 'topic', conclusion: 'success' } },
    { schedule: '0 3 * * *' },
  ]);

  github.writer.dispatch('loop.yml');
  for (let round = 0; round < 6; round++) drain(github);
  expect(github.actions.runs({ event: 'workflow_run' })).toHaveLength(3);
});

test('dispatch checks its inputs', async () => {
  const github = await start(
    workflows({
      go: '{ workflow_dispatch: { inputs: { epic: { required: true }, dry: { type: boolean } } } }',
      ci: 'push',
    }),
  );
  const { writer } = github;

  expect(() => writer.dispatch('go.yml')).toThrow("Required input 'epic'");
  expect(() => writer.dispatch('go.yml', { epic: '1', risk: 'low' })).toThrow('Unexpected inputs provided: ["risk"]');
  expect(() => writer.dispatch('ci.yml')).toThrow("does not have 'workflow_dispatch'");
  writer.dispatch('go.yml', { epic: '1' });
  const { GITHUB_EVENT_PATH = '' } = github.actions.environment(only(github.actions.queued()));
  expect(JSON.parse(readFileSync(GITHUB_EVENT_PATH, 'utf8'))).toMatchObject({ inputs: { epic: '1', dry: 'false' } });
});

test('a job’s token has its permissions and its lifetime, and each attempt keeps its own jobs', async () => {
  const github = await start(workflows({ go: 'workflow_dispatch' }));
  github.writer.dispatch('go.yml');
  const run = only(github.actions.queued());
  const job = github.actions.startJob(run, { name: 'tick', permissions: { issues: 'write' } });
  github.actions.queueJob(run, { name: 'work' });
  const bot = github.as(job.token);

  expect(bot.createIssue({ title: 'One' }).user?.login).toBe('github-actions[bot]');
  expect(() => bot.pulls()).toThrow('not accessible');
  job.complete();
  expect(() => bot.issues()).toThrow('Bad credentials');
  github.actions.cancelRun(run);
  github.actions.rerun(run);

  const { actions } = client(github).rest;
  const first = { ...shop, run_id: run.id, attempt_number: 1 };
  expect((await actions.getWorkflowRun({ ...shop, run_id: run.id })).data).toMatchObject({
    run_attempt: 2,
    status: 'queued',
  });
  expect((await actions.getWorkflowRunAttempt(first)).data.conclusion).toBe('cancelled');
  expect((await actions.listJobsForWorkflowRunAttempt(first)).data.jobs).toMatchObject([
    { name: 'tick', conclusion: 'success', steps: [{}] },
    { name: 'work', conclusion: 'cancelled', steps: [], runner_id: null },
  ]);
});
