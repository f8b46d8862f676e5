import { expect, test } from 'vitest';
import type { LocalGitHub, StartOptions } from './index.js';
import { clone, pullWith, send, start } from './rig.js';

const REPO = '/repos/{owner}/{repo}';
const CI = (on: string) => ({
  '.github/workflows/ci.yml': `on: ${on}\njobs:\n  build:\n    runs-on: x\n    steps: [{ run: 'true' }]\n`,
});

/** Pull requests 1, 2 and 3, each on the one before, in stack 1. */
async function stacked(options?: StartOptions) {
  const github = await start(options);
  for (const [head, base] of [
    ['a', 'main'],
    ['b', 'a'],
    ['c', 'b'],
  ] as const)
    pullWith(github, head, { [head]: head }, base);
  github.writer.rest(`POST ${REPO}/stacks`, { pull_requests: [1, 2, 3] });
  return github;
}

function mergeAsync(github: LocalGitHub, pull_number: number, fields = {}, by = github.writer) {
  const { status, details } = by.rest(`PUT ${REPO}/pulls/{pull_number}/merge-async`, { pull_number, ...fields });
  expect(status).toBe('pending');
  github.clock.advance(1000);
  return by.rest(`GET ${REPO}/pulls/{pull_number}/merge-async/{uuid}`, { pull_number, ...details });
}

test('refuses the ordinary merge, a change of base and a broken chain, and answers 404 when stacks are off', async () => {
  const github = await stacked();
  const status = async (line: string, body?: unknown) =>
    (await send(github, github.tokens.writer, line.replace(' ', ' /repos/acme/shop'), body)).status;
  pullWith(github, 'd', { d: 'd' });
  expect(await status('PUT /pulls/1/merge')).toBe(403);
  expect(await status('PATCH /pulls/2', { base: 'main' })).toBe(422);
  expect(await status('POST /stacks/1/add', { pull_requests: [4] })).toBe(422);
  expect(await status('POST /stacks', { pull_requests: [4] })).toBe(422);
  github.settings.asyncMergeDelay = 3_600_000;
  expect([await status('PUT /pulls/1/merge-async'), await status('PUT /pulls/1/merge-async')]).toEqual([202, 409]);
  expect(await status('POST /stacks/1/unstack')).toBe(204);
  github.settings.nativeStacks = false;
  expect([await status('GET /stacks'), await status('PUT /pulls/1/merge-async')]).toEqual([404, 404]);
});

test('merges all beneath, then retargets and rebases the rest', async () => {
  const github = await stacked();
  const before = github.writer.sha('c');
  expect(mergeAsync(github, 2, { merge_method: 'squash' }).status).toBe('merged');
  expect(github.writer.pulls().map(({ state }) => state)).toEqual(['closed', 'closed', 'open']);
  expect(Object.keys(github.writer.files())).toEqual(['README.md', 'a', 'b']);
  expect(github.writer.pull(3)).toMatchObject({ base: { ref: 'main' }, commits: 1 });
  expect(github.writer.sha('c')).not.toBe(before);
});

test("accepts a merge and then fails it for the trunk's rules, a closed member or a history that is not linear", async () => {
  const github = await stacked();
  const lift = github.protect({ requiredChecks: ['build'] });
  github.writer.setStatus(github.writer.sha('a')!, 'build');
  expect(mergeAsync(github, 2)).toMatchObject({
    status: 'failed',
    details: { message: expect.stringContaining('"build"') },
  });
  lift();
  github.writer.rest(`PATCH ${REPO}/pulls/{pull_number}`, { pull_number: 2, state: 'closed' });
  expect(mergeAsync(github, 3).details.message).toContain('#2 in the stack is closed');
  github.writer.commit('main', { z: 'z' });
  expect(mergeAsync(github, 1).details.message).toContain('linear');
  expect(github.writer.file('a')).toBeUndefined();
});

test("a merge queue runs `merge_group`, but not for GITHUB_TOKEN's entry, which times out", async () => {
  const github = await start({ files: CI('merge_group') });
  github.protect({ mergeQueue: 'squash', requiredChecks: ['build'] });
  const { number, sha } = pullWith(github, 'a', { a: 'a' });
  github.writer.setStatus(sha, 'build');
  expect(() => github.writer.merge(number)).toThrow('merge queue');
  expect(mergeAsync(github, number, { merge_method: 'squash' }).status).toBe('failed');

  expect(mergeAsync(github, number, {}, github.as(github.tokens.actions)).status).toBe('enqueued');
  expect(github.actions.queued()).toEqual([]);
  github.clock.advance(2 * 3_600_000);

  expect(mergeAsync(github, number).status).toBe('enqueued');
  await github.actions.play(github.actions.queued()[0]!);
  expect(github.writer.pull(number).merged).toBe(true);
});

test("a signature rule refuses git's commits, and takes those that a bot makes through the API", async () => {
  const github = await start();
  github.protect({ signatures: true });
  const { git, commit } = await clone(github.remoteUrl(github.tokens.app));
  await commit({ a: 'a' });
  await expect(git('push', 'origin', 'HEAD:main')).rejects.toThrow('verified signatures');

  await git('push', 'origin', 'HEAD:refs/kept/a');
  const fields = { tree: await git('rev-parse', 'HEAD^{tree}'), parents: [github.writer.sha()], message: 'A' };
  expect(github.writer.rest(`POST ${REPO}/git/commits`, fields).verification.verified).toBe(false);
  const { sha } = github.as(github.tokens.app).rest(`POST ${REPO}/git/commits`, fields);
  github.writer.rest(`PATCH ${REPO}/git/refs/{ref}`, { ref: 'heads/main', sha });
  expect(github.writer.file('a')).toBe('a');
});
