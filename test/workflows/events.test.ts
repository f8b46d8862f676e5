import { describe, expect, it } from 'vitest';
import { holds } from './expressions.js';
import { AUTONOMY, jobAt, TEMPLATE, workflowAt } from './files.js';

const repository = 'acme/shop';
const comment = (body: string) => ({ comment: { body } });
const suite = (branch: string | null) => ({ check_suite: { head_branch: branch } });
const pull = (ref: string, from = repository) => ({ pull_request: { head: { ref, repo: { full_name: from } } } });
const status = (state: string, context: string, ...names: string[]) => ({
  state,
  context,
  branches: names.map((name) => ({ name })),
});

describe('the template', () => {
  it('listens for exactly these events', () => {
    expect(workflowAt(TEMPLATE).on).toEqual({
      schedule: [{ cron: expect.stringMatching(/^[1-9]\d? \d+ \* \* \*$/) }], // nightly, and off the busy hour mark
      workflow_dispatch: { inputs: { risk: expect.anything(), epic: expect.anything(), procedure: expect.anything() } },
      issue_comment: { types: ['created'] },
      workflow_run: { workflows: ['CI'], types: ['completed'] },
      check_suite: { types: ['completed'] },
      status: null,
      pull_request: { types: ['closed', 'labeled', 'unlabeled', 'ready_for_review'] },
      pull_request_review: { types: ['submitted'] },
    });
  });

  it('can be woken by a dispatch with no inputs, which then carries none', () => {
    for (const input of Object.values(workflowAt(TEMPLATE).on.workflow_dispatch?.inputs ?? {})) {
      expect(Object.keys(input)).toEqual(['description', 'type']);
    }
  });
});

describe('the reusable workflow', () => {
  it.each([
    ['schedule', {}, ['tick']],
    ['workflow_dispatch', {}, ['tick']],
    ['workflow_run', { workflow_run: { head_branch: 'trace/10-cart' } }, ['tick']],
    ['issue_comment', comment('/plate go'), ['tick']],
    ['issue_comment', comment('Looks right.\n/plate go'), ['tick']],
    ['issue_comment', comment('Looks right.'), []],
    ['issue_comment', comment('<!-- plate:plan -->\nComment `/plate go` to start.'), []],
    ['check_suite', suite('trace/10-cart'), ['tick']],
    ['check_suite', suite('feature/2-cart'), ['tick']],
    ['check_suite', suite('main'), []],
    ['check_suite', suite(null), []],
    ['status', status('success', 'build', 'other', 'trace/10-cart'), ['tick']],
    ['status', status('failure', 'build', 'feature/2-cart'), ['tick']],
    ['status', status('pending', 'build', 'trace/10-cart'), []],
    ['status', status('success', 'plate/verify', 'trace/10-cart'), []],
    ['status', status('success', 'build', 'main'), []],
    ['pull_request', pull('trace/10-cart'), ['wake']],
    ['pull_request', pull('feature/2-cart'), ['wake']],
    ['pull_request', pull('fix-typo'), []],
    ['pull_request', pull('trace/10-cart', 'stranger/shop'), []],
    ['pull_request_review', pull('trace/10-cart'), ['wake']],
    ['pull_request_review', pull('trace/10-cart', 'stranger/shop'), []],
    ['pull_request_review_comment', pull('trace/10-cart'), ['wake']],
  ])('on %s with %j starts %j', (name, event, expected) => {
    const github = { event_name: name, event: { ...event, repository: { default_branch: 'main' } }, repository };
    expect(['tick', 'wake'].filter((id) => holds(jobAt(AUTONOMY, id).if, { github, vars: {} }))).toEqual(expected);
  });
});
