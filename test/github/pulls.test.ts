import { expect, test } from 'vitest';
import { client, pullWith, shop, start } from './rig.js';

const LINES = Array.from({ length: 20 }, (_, n) => `line ${n}\n`).join('');
const COMMIT = 'GET /repos/{owner}/{repo}/commits/{ref}';

test('mergeability is unknown at the first ask after either branch moves', async () => {
  const github = await start();
  const { number } = pullWith(github, 'topic', { a: 'ours' });
  const ask = () => github.writer.pull(number).mergeable_state;

  expect([ask(), ask()]).toEqual(['unknown', 'clean']);
  github.writer.commit('main', { a: 'theirs' });
  expect([ask(), ask()]).toEqual(['unknown', 'dirty']);
  expect(() => github.writer.merge(number)).toThrow('merge conflicts');
});

test.each([
  ['merge', 2, 'Merge pull request #1 from acme/topic'],
  ['squash', 1, 'topic (#1)'],
  ['rebase', 1, 'Change b'],
] as const)('%s follows a rename and joins edits to one file', async (method, parents, title) => {
  const github = await start({ files: { 'src/old': LINES, keep: 'k' } });
  const { writer } = github;
  const { number } = pullWith(github, 'topic', { 'src/old': LINES.replace('line 1\n', 'top\n') });
  writer.commit('topic', { b: '1' });
  writer.commit('main', { 'src/old': null, 'lib/new': LINES.replace('line 18', 'bottom') });

  const commit = writer.rest(COMMIT, { ref: writer.merge(number, method) });
  expect(writer.files()).toEqual({
    'lib/new': LINES.replace('line 1\n', 'top\n').replace('line 18', 'bottom'),
    b: '1',
    keep: 'k',
  });
  expect(commit.parents).toHaveLength(parents);
  expect(commit.commit.message.split('\n')[0]).toBe(title);
  expect(writer.pull(number)).toMatchObject({ merged: true, merge_commit_sha: commit.sha, commits: 2 });
});

test('files and commits are relative to the current base', async () => {
  const github = await start({ files: { old: LINES } });
  pullWith(github, 'lower', { a: '1\n' });
  const { number } = pullWith(github, 'upper', { old: null, 'new name': `${LINES}more\n` }, 'lower');
  const { pulls } = client(github).rest;
  const pull = { ...shop, pull_number: number };

  expect((await pulls.listFiles(pull)).data).toMatchObject([
    { filename: 'new name', previous_filename: 'old', status: 'renamed', additions: 1, deletions: 0 },
  ]);
  expect((await pulls.update({ ...pull, base: 'main' })).data).toMatchObject({ commits: 2, changed_files: 2 });
  expect((await pulls.listFiles(pull)).data[0]).toMatchObject({ filename: 'a', patch: '@@ -0,0 +1 @@\n+1' });
});

test('opening is refused for a duplicate, an empty branch, and Actions when the setting is off', async () => {
  const github = await start({ actionsMayOpenPulls: false });
  pullWith(github, 'topic', { a: '1' });
  const open = (token: string, head: string, base = 'main') =>
    client(github, token).rest.pulls.create({ ...shop, title: 'T', head, base });

  await expect(open(github.tokens.app, 'acme:topic')).rejects.toThrow('A pull request already exists for acme:topic');
  await expect(open(github.tokens.app, 'main', 'topic')).rejects.toThrow('No commits between topic and main');
  await expect(open(github.tokens.actions, 'topic')).rejects.toThrow(
    'not permitted to create or approve pull requests',
  );
});

test('a merge names the head it expects and an allowed method', async () => {
  const github = await start({ mergeMethods: ['squash'] });
  const { number, sha: stale } = pullWith(github, 'topic', { a: '1' });
  const sha = github.writer.commit('topic', { a: '2' });
  const merge = (more: object) =>
    client(github).rest.pulls.merge({ ...shop, pull_number: number, merge_method: 'squash', sha, ...more });

  await expect(merge({ sha: stale })).rejects.toMatchObject({ status: 409 });
  await expect(merge({ merge_method: 'merge' })).rejects.toMatchObject({ status: 405 });
  expect((await merge({})).data.sha).toBe(github.writer.sha('main'));
  await expect(merge({})).rejects.toMatchObject({ status: 405 });
});

test.each(['ruleset', 'classic'] as const)(
  'a %s rule wants a writer’s review, its checks and a current head',
  async (source) => {
    const github = await start({ unknownMergeabilityAsks: 0 });
    const { writer, admin, stranger } = github;
    const { number } = pullWith(github, 'topic', { a: '1' });
    writer.commit('main', { b: '1' });
    github.protect({ source, requiredReviews: 1, requiredChecks: ['build'], strict: true });
    const state = () => writer.pull(number).mergeable_state;

    expect(state()).toBe('behind');
    writer.rest('PUT /repos/{owner}/{repo}/pulls/{pull_number}/update-branch', { pull_number: number });
    const { sha } = writer.pull(number).head;
    stranger.review(number);
    expect(() => writer.review(number)).toThrow('Unprocessable');
    expect(() => admin.merge(number)).toThrow('At least 1 approving review');
    admin.review(number);
    expect(() => writer.merge(number)).toThrow('"build" is expected');
    github.as(github.tokens.app).addCheck(sha, 'build', 'skipped');
    writer.setStatus(sha, 'build', 'failure');
    expect(state()).toBe('blocked');
    writer.setStatus(sha, 'build');
    writer.setStatus(sha, 'optional', 'pending');
    expect(state()).toBe('unstable');
    expect(writer.merge(number)).toBe(writer.sha('main'));
    expect(writer.rest('GET /repos/{owner}/{repo}/rules/branches/{branch}', { branch: 'main' })).toHaveLength(
      source === 'ruleset' ? 4 : 0,
    );
  },
);

test('deleting a merged base closes its children, unless delete-on-merge does it', async () => {
  const github = await start();
  const { writer } = github;
  const [one, two, three] = [
    pullWith(github, 'one', { a: '1' }),
    pullWith(github, 'two', { b: '1' }, 'one'),
    pullWith(github, 'three', { c: '1' }, 'two'),
  ];

  github.settings.deleteBranchOnMerge = true;
  writer.merge(one.number);
  expect(writer.pull(two.number)).toMatchObject({ state: 'open', base: { ref: 'main' }, commits: 1 });

  github.settings.deleteBranchOnMerge = false;
  writer.merge(two.number);
  writer.deleteBranch('two');
  expect(writer.pull(three.number)).toMatchObject({ state: 'closed', merged: false });
  expect(() => writer.updateIssue(three.number, { state: 'open' })).toThrow('Validation Failed');
  writer.rest('POST /repos/{owner}/{repo}/git/refs', { ref: 'refs/heads/two', sha: two.sha });
  expect(writer.updateIssue(three.number, { state: 'open' }).state).toBe('open');
});

test('closing keywords act only on the default branch, and only for a token that may close issues', async () => {
  const github = await start();
  const { writer } = github;
  for (const title of ['1', '2', '3', '4']) writer.createIssue({ title });
  writer.commit('feature', { f: '1' });
  const propose = (head: string, base: string, body: string) => {
    writer.commit(head, { [head]: '1' });
    return writer.openPull({ head, base, body }).number;
  };

  writer.merge(propose('a', 'feature', 'Closes #1'));
  github.as(github.actionsToken({ contents: 'write' })).merge(propose('b', 'main', 'Closes #2'));
  writer.merge(propose('c', 'main', 'fixes: acme/shop#3, #4'));
  expect(writer.issues('closed').map(({ number }) => number)).toEqual([3]);
});

test('the combined status of a commit with none is pending, and only an App may add check runs', async () => {
  const github = await start();
  const { sha } = pullWith(github, 'a/b', { a: '1' });
  const combined = async () =>
    (await client(github).rest.repos.getCombinedStatusForRef({ ...shop, ref: 'a/b' })).data.state;

  github.as(github.tokens.app).addCheck(sha, 'build');
  expect(await combined()).toBe('pending');
  github.writer.setStatus(sha, 'lint');
  expect(await combined()).toBe('success');
  expect(() => github.admin.addCheck(sha, 'build')).toThrow('GitHub App');
});
