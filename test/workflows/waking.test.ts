import { expect, it } from 'vitest';
import { holds } from './expressions.js';
import { AUTONOMY, jobAt } from './files.js';

const repository = 'acme/shop';

function started(name: string, event: object, vars: object = {}): string[] {
  const github = { event_name: name, event: { ...event, repository: { default_branch: 'main' } }, repository };
  return ['tick', 'wake'].filter((id) => holds(jobAt(AUTONOMY, id).if, { github, vars }));
}

const ci = (branch: string, conclusion: string, pulls: number, event = 'pull_request') => {
  const run = { head_branch: branch, conclusion, event, pull_requests: Array(pulls).fill({ number: 7 }) };
  return { workflow_run: run, check_suite: run };
};
const status = (state: string, ...names: string[]) => ({
  state,
  context: 'build',
  branches: names.map((name) => ({ name })),
});
const pull = (action: string, ref: string, labels: string[], label?: string, sender = 'User', from = repository) => ({
  action,
  label: label && { name: label },
  sender: { type: sender },
  pull_request: { head: { ref, repo: { full_name: from } }, labels: labels.map((name) => ({ name })) },
});

const merged = (base: string, login: string, type: string, labels: string[] = []) => {
  const event = pull('closed', 'trace/10-cart', labels);
  const user = { login: type === 'Bot' ? 'plate[bot]' : login };
  return { ...event, sender: { login, type }, pull_request: { ...event.pull_request, user, base: { ref: base } } };
};

it('wakes after every merge of ours but those that the App makes itself', () => {
  expect(started('pull_request', merged('feature/2-cart', 'plate[bot]', 'Bot'))).toEqual([]);
  expect(started('pull_request', merged('main', 'plate[bot]', 'Bot'))).toEqual([]);
  expect(started('pull_request', merged('main', 'plate[bot]', 'Bot', ['plate:queued']))).toEqual(['wake']);
  expect(started('pull_request', merged('feature/2-cart', 'other[bot]', 'Bot'))).toEqual(['wake']);
  expect(started('pull_request', merged('feature/2-cart', 'holder-of-the-token', 'User'))).toEqual(['wake']);
});

it('ticks after CI on a Trace, but not for its first pass while it stands on another', () => {
  const after = (conclusion: string, run_attempt: number, ...bases: string[]) => {
    const pull_requests = bases.map((ref) => ({ head: { sha: 'a' }, base: { ref } }));
    return started('workflow_run', {
      workflow_run: { head_branch: 'trace/11-pay', head_sha: 'a', conclusion, run_attempt, pull_requests },
    });
  };
  expect(after('success', 1, 'trace/10-cart')).toEqual([]);
  expect(after('failure', 1, 'trace/10-cart')).toEqual(['tick']);
  expect(after('success', 2, 'trace/10-cart')).toEqual(['tick']);
  expect(after('success', 1, 'feature/2-cart')).toEqual(['tick']);
  expect(after('success', 1, 'trace/10-cart', 'main')).toEqual(['tick']);
  expect(after('success', 1)).toEqual(['tick']);
});

it.each(['trace/11-pay', 'feature/2-cart'])(
  'starts no job after CI on a head of %s that has been replaced',
  (head_branch) => {
    const pull_requests = [{ head: { sha: 'new' }, base: { ref: 'main' } }];
    const after = (head_sha: string) =>
      started('workflow_run', { workflow_run: { head_branch, head_sha, conclusion: 'cancelled', pull_requests } });
    expect([after('old'), after('new')]).toEqual([[], ['tick']]);
  },
);

const ANY_CI: [string, string, object][] = [
  ['a green run on a pull request', 'workflow_run', ci('fix', 'success', 1)],
  ["a green run on a fork's main", 'workflow_run', ci('main', 'success', 0)],
  ['a green push to a branch with a pull request', 'workflow_run', ci('fix', 'success', 1, 'push')],
  ['a green suite on a pull request', 'check_suite', ci('fix', 'success', 1)],
  ['a green status off the default branch', 'status', status('success', 'fix')],
];

it.each(ANY_CI)('ticks after %s, unless the repository opts out', (_, name, event) => {
  expect(started(name, event)).toEqual(['tick']);
  expect(started(name, event, { PLATE_WAKE_ON_ANY_CI: 'false' })).toEqual([]);
});

it.each([
  ['workflow_run', ci('plate/costs', 'failure', 1)],
  ['check_suite', ci('plate/costs', 'failure', 1)],
  ['status', status('failure', 'other', 'plate/costs')],
])("always ticks after a %s on a procedure's branch", (name, event) => {
  expect(started(name, event, { PLATE_WAKE_ON_ANY_CI: 'false' })).toEqual(['tick']);
});

it.each([
  ['`auto-merge` is added', 'pull_request', pull('labeled', 'fix', ['auto-merge'], 'Auto-Merge')],
  ['`auto-merge` is removed', 'pull_request', pull('unlabeled', 'fix', [], 'auto-merge')],
  ['a bot rates a labelled pull request', 'pull_request', pull('labeled', 'fix', ['auto-merge'], 'risk:low', 'Bot')],
  ['a labelled draft is ready', 'pull_request', pull('ready_for_review', 'fix', ['auto-merge'])],
  ['a labelled pull request is reviewed', 'pull_request_review', pull('submitted', 'fix', ['auto-merge'])],
  ['a person raises the risk of ours', 'pull_request', pull('labeled', 'trace/10-cart', [], 'risk:high')],
  ['ours is released', 'pull_request', pull('unlabeled', 'feature/2-cart', [], 'need:human-review')],
  ["a procedure's is merged", 'pull_request', pull('closed', 'plate/costs', [])],
])('wakes a run when %s', (_, name, event) => {
  expect(started(name, event)).toEqual(['wake']);
});

it.each([
  ["a red run on someone's branch", 'workflow_run', ci('fix', 'failure', 1)],
  ['a push with no pull request', 'workflow_run', ci('fix', 'success', 0, 'push')],
  ['a push to the default branch', 'workflow_run', ci('main', 'success', 1, 'push')],
  ['a suite with no pull request', 'check_suite', ci('fix', 'success', 0)],
  ["a red status on someone's branch", 'status', status('failure', 'template/x')],
  ['a status on the default branch', 'status', status('success', 'fix', 'main')],
  ['another label', 'pull_request', pull('labeled', 'trace/10-cart', ['auto-merge'], 'bug')],
  ['a risk on an unlabelled pull request', 'pull_request', pull('labeled', 'fix', ['risk:low'], 'risk:low')],
  ["the engine's own risk label", 'pull_request', pull('labeled', 'trace/10-cart', [], 'risk:low', 'Bot')],
  ['the merge of a labelled pull request', 'pull_request', pull('closed', 'fix', ['auto-merge'])],
  ['a label on a fork', 'pull_request', pull('labeled', 'fix', ['auto-merge'], 'auto-merge', 'User', 'stranger/shop')],
])('starts no job for %s', (_, name, event) => {
  expect(started(name, event)).toEqual([]);
});
