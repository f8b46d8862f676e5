import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { clone, pullWith, start } from './rig.js';

const WORKFLOW = '.github/workflows/ci.yml';

test('git and the API see each other’s commits, and the repository stays sound', async () => {
  const github = await start();
  github.writer.commit('main', { 'a/b.txt': 'b', 'a.txt': 'a', 'a-é.txt': 'é' });
  const { git, commit } = await clone(github.remoteUrl(github.tokens.writer));
  const sha = await commit({ 'big.bin': randomBytes(2_000_000), 'c.txt': 'c' });
  await git('push', 'origin', 'HEAD:refs/heads/topic/one');

  expect(await git('show', 'HEAD:a/b.txt')).toBe('b');
  expect(github.writer.sha('topic/one')).toBe(sha);
  expect(github.writer.file('c.txt', 'topic/one')).toBe('c');
  expect(await git('--git-dir', github.git.directory, 'fsck', '--strict')).toBe('');
  expect(github.traffic.writes).toEqual(['git push refs/heads/topic/one']);
  expect(github.traffic.counts).toMatchObject({ fetches: 1, pushes: 1, requests: 0 });
});

test('serves shallow and filtered clones, fetches by sha and pull refs, and takes pushes from them', async () => {
  const github = await start();
  const old = github.writer.commit('main', { a: '1' });
  github.writer.commit('main', { a: '2' });
  const pull = pullWith(github, 'topic', { b: '1' });
  const { git, commit } = await clone(github.remoteUrl(github.tokens.app), '--depth=1', '--filter=blob:none');
  const sha = await commit({ c: '1' });
  await git('push');
  await git('fetch', 'origin', old, `refs/pull/${pull.number}/head:pull`);

  expect(github.writer.sha()).toBe(sha);
  expect(await git('show', `${old}:a`)).toBe('1');
  expect(await git('rev-parse', 'pull')).toBe(pull.sha);
  await expect(git('push', '-f', 'origin', `HEAD:refs/pull/${pull.number}/head`)).rejects.toThrow('hidden ref');
});

test('pushing takes write permission, and a private repository takes a token to read', async () => {
  const github = await start();
  const { git, commit } = await clone(github.cloneUrl);
  await commit({ a: '1' });
  const push = (token: string) => git('push', github.remoteUrl(token), 'HEAD:main');

  await expect(git('push')).rejects.toThrow('could not read Username');
  await expect(push('wrong')).rejects.toThrow('Authentication failed');
  await expect(push(github.tokens.stranger)).rejects.toThrow('403');
  await expect(push(github.actionsToken({ contents: 'read' }))).rejects.toThrow('403');
  github.settings.private = true;
  await expect(git('fetch')).rejects.toThrow('could not read Username');
  const basic = Buffer.from(`x-access-token:${github.tokens.actions}`).toString('base64');
  await git('-c', `http.extraHeader=Authorization: basic ${basic}`, 'push');
  expect(github.writer.file('a')).toBe('1');
});

test('a bot needs the workflows permission for a new workflow file, but not to carry one along', async () => {
  const github = await start();
  github.writer.commit('old', { a: '1' });
  github.writer.commit('main', { [WORKFLOW]: 'on: status' });
  const { git, commit } = await clone(github.remoteUrl(github.tokens.app));
  await commit({ b: '1' });

  github.settings.refuseSpannedWorkflowChanges = true;
  await expect(git('push', '-f', 'origin', 'HEAD:old')).rejects.toThrow('`workflows` permission');
  github.settings.refuseSpannedWorkflowChanges = false;
  await git('push', '-f', 'origin', 'HEAD:old');
  const sha = await commit({ [WORKFLOW]: 'on: push' });
  await expect(git('push')).rejects.toThrow(`workflow \`${WORKFLOW}\` without \`workflows\` permission`);
  github.settings.appPermissions.workflows = 'write';
  await git('push');
  expect(github.writer.sha()).toBe(sha);
});

test('a protected branch refuses direct pushes, and an atomic push then moves nothing', async () => {
  const github = await start();
  const unprotect = github.protect({ requiredReviews: 1 });
  const { git, commit } = await clone(github.remoteUrl(github.tokens.admin));
  await commit({ a: '1' });

  await expect(git('push', '--atomic', 'origin', 'main', 'main:one')).rejects.toThrow(
    /GH013[^]*through a pull request/,
  );
  await expect(git('push', 'origin', 'main', 'main:two')).rejects.toThrow('repository rule violations');
  expect(github.writer.branches()).toEqual(['main', 'two']);

  unprotect();
  github.protect({ source: 'classic', branches: ['two'] });
  await expect(git('push', '-f', 'origin', 'main~:two')).rejects.toThrow(/GH006[^]*Cannot force-push/);
  await expect(git('push', 'origin', ':two')).rejects.toThrow('Cannot delete');
});

test('a custom ref is a compare-and-swap, even against a push in flight, and raises no event', async () => {
  const github = await start({ files: { [WORKFLOW]: 'on: push' } });
  const { git } = await clone(github.remoteUrl(github.tokens.app));
  const ledger = async (message: string) =>
    git('commit-tree', '-m', message, await git('hash-object', '-wt', 'tree', '/dev/null'));
  const [one, two, three] = [await ledger('one'), await ledger('two'), await ledger('three')];
  const swap = (from: string, to: string) =>
    git('push', `--force-with-lease=refs/plate/ledger:${from}`, 'origin', `${to}:refs/plate/ledger`);

  await swap('', one);
  await expect(swap('', two)).rejects.toThrow('stale info');
  github.faults.add({ match: 'git push', effect: { before: () => swap(one, three) } });
  await expect(swap(one, two)).rejects.toThrow(`is at ${three} but expected ${one}`);
  expect(github.writer.sha('refs/plate/ledger')).toBe(three);
  expect(github.actions.runs()).toEqual([]);
});

test('pushes move, merge and close pull requests', async () => {
  const github = await start();
  const issue = github.writer.createIssue({ title: 'Bug' });
  const lower = pullWith(github, 'lower', { a: '1' });
  const upper = pullWith(github, 'upper', { b: '1' }, 'lower');
  const { git, commit } = await clone(github.remoteUrl(github.tokens.writer), '--branch=lower');

  const sha = await commit({ a: '2' }, `Fixes #${issue.number}`);
  await git('push');
  expect(github.writer.pull(lower.number)).toMatchObject({ head: { sha }, commits: 2 });
  expect(github.writer.issue(issue.number).state).toBe('open');

  await git('push', 'origin', 'lower:main');
  expect(github.writer.pull(lower.number)).toMatchObject({ merged: true, merge_commit_sha: sha, commits: 2 });
  expect(github.writer.issue(issue.number).state).toBe('closed');

  await git('push', 'origin', ':lower');
  expect(github.writer.pull(upper.number)).toMatchObject({ state: 'closed', merged: false });
});
