import { expect, test } from 'vitest';
import type { Run } from './index.js';
import type { RouteName } from './rest/route.js';
import { routes } from './rest/routes/index.js';
import { client, pullWith, shop, start } from './rig.js';

const REPO = '/repos/{owner}/{repo}';

test('every read route answers in GitHub’s shape, and a bot with no permissions is refused nearly all', async () => {
  const github = await start({
    files: { 'dir/a': '1', '.github/workflows/ci.yml': 'on: pull_request\njobs: { build: {} }' },
  });
  const { admin, writer, actions } = github;
  writer.createIssue({ title: 'Parent' });
  writer.createIssue({ title: 'Child', labels: ['bug'], parent: 1, blockedBy: [1] });
  const { number, sha } = pullWith(github, 'a/b', { b: '1' });
  const run = actions.queued()[0] as Run;
  await actions.play(run);
  writer.label(number, 'bug');
  writer.setStatus(sha, 'lint');
  admin.review(number);
  writer.merge(number);
  const stacked = ['main', 'low'].map((base) => {
    const head = base === 'main' ? 'low' : 'high';
    writer.commit(head, { [head]: '1' }, { from: base });
    return writer.openPull({ head, base }).number;
  });
  const stack = writer.rest(`POST ${REPO}/stacks`, { pull_requests: stacked });
  github.protect({ source: 'classic', requiredReviews: 1, requiredChecks: ['build'] });
  const asked = writer.rest(`PUT ${REPO}/pulls/{pull_number}/merge-async`, { pull_number: stacked[0] });
  const values: Record<string, unknown> = {
    ...{ job_id: run.jobs[0]?.check.id, stack_number: stack.number, uuid: (asked.details as { uuid: string }).uuid },
    ...{ issue_number: 2, pull_number: number, name: 'bug', username: 'writer', branch: 'main', path: 'dir/a' },
    ...{ ref: 'heads/a/b', commit_sha: sha, tree_sha: sha, basehead: 'main~1...a/b', workflow_id: 'ci.yml' },
    ...{ run_id: run.id, attempt_number: 1, check_run_id: run.jobs[0]?.check.id, archive_format: 'zip' },
    file_sha: writer.rest(`GET ${REPO}/git/trees/{tree_sha}`, { tree_sha: sha }).tree.find(({ path }) => path === 'b')
      ?.sha,
    comment_id: writer.comment(2, 'Hello').id,
    artifact_id: actions.addArtifact(run, 'result', Buffer.from('zip')),
  };

  const powerless = github.as(github.actionsToken({}));
  const open: string[] = [];
  for (const { name } of routes.filter(({ name, access }) => name.startsWith('GET') && access !== 'app-jwt')) {
    const parameters = Object.fromEntries(Object.entries(values).filter(([key]) => name.includes(`{${key}}`)));
    if (name.includes('merge-async')) parameters.pull_number = stacked[0];
    expect(() => admin.rest(name as RouteName, parameters), name).not.toThrow();
    try {
      powerless.rest(name as RouteName, parameters);
      open.push(name.replace(`GET ${REPO}`, ''));
    } catch (error) {
      expect(error, name).toMatchObject({ status: 403 });
    }
  }
  expect(open.sort()).toEqual([
    '',
    '/collaborators/{username}/permission',
    '/issue-types',
    '/rules/branches/{branch}',
    'GET /rate_limit',
    'GET /users/{username}',
  ]);
});

test('files, refs and merges can be written through REST', async () => {
  const github = await start();
  const { repos, git } = client(github).rest;
  const file = { ...shop, path: 'docs/a b.md', branch: 'a/b', message: 'Write', content: btoa('one') };
  await git.createRef({ ...shop, ref: 'refs/heads/a/b', sha: github.writer.sha() ?? '' });
  const { data } = await repos.createOrUpdateFileContents(file);

  await expect(repos.createOrUpdateFileContents(file)).rejects.toThrow('"sha" wasn\'t supplied');
  await repos.createOrUpdateFileContents({ ...file, content: btoa('two'), sha: data.content?.sha });
  expect((await repos.getContent({ ...shop, path: file.path, ref: 'a/b', mediaType: { format: 'raw' } })).data).toBe(
    'two',
  );
  expect((await repos.getContent({ ...shop, path: '', ref: 'a/b' })).data).toMatchObject([
    { name: 'README.md' },
    { type: 'dir' },
  ]);
  expect((await repos.compareCommitsWithBasehead({ ...shop, basehead: 'main...a/b' })).data).toMatchObject({
    status: 'ahead',
    ahead_by: 2,
  });
  await expect(git.updateRef({ ...shop, ref: 'heads/a/b', sha: data.commit.sha ?? '' })).rejects.toThrow(
    'not a fast forward',
  );

  const merge = async () => (await repos.merge({ ...shop, base: 'main', head: 'a/b' })).status;
  expect([await merge(), await merge()]).toEqual([201, 204]);
  await git.deleteRef({ ...shop, ref: 'heads/a/b' });
  await git.createRef({ ...shop, ref: 'refs/heads/a', sha: github.writer.sha() ?? '' });
  expect(github.writer.branches()).toEqual(['a', 'main']);
});

test('an admin can set rules and settings through REST', async () => {
  const github = await start();
  const { admin, writer } = github;
  const { id } = admin.rest(`POST ${REPO}/rulesets`, {
    name: 'Checks',
    enforcement: 'active',
    conditions: { ref_name: { include: ['~DEFAULT_BRANCH'], exclude: [] } },
    rules: [
      {
        type: 'required_status_checks',
        parameters: { strict_required_status_checks_policy: false, required_status_checks: [{ context: 'build' }] },
      },
    ],
  });
  expect(() => admin.commit('main', { a: '1' })).toThrow('"build" is expected');
  admin.rest(`DELETE ${REPO}/rulesets/{ruleset_id}`, { ruleset_id: id });

  const protection = {
    required_status_checks: null,
    enforce_admins: false,
    restrictions: null,
    required_pull_request_reviews: { required_approving_review_count: 1 },
  };
  admin.rest(`PUT ${REPO}/branches/{branch}/protection`, { branch: 'main', ...protection });
  expect(() => writer.commit('main', { a: '1' })).toThrow('through a pull request');
  expect(admin.commit('main', { a: '1' })).toBe(admin.sha());

  admin.rest(`PATCH ${REPO}`, { has_discussions: false, allow_merge_commit: false });
  admin.rest(`PUT ${REPO}/actions/permissions/workflow`, { can_approve_pull_request_reviews: false });
  expect(github.settings).toMatchObject({
    discussions: false,
    mergeMethods: ['squash', 'rebase'],
    actionsMayOpenPulls: false,
  });
});

test('a check run goes from queued to completed', async () => {
  const github = await start();
  const { checks } = client(github, github.tokens.app).rest;
  const { data } = await checks.create({ ...shop, name: 'build', head_sha: github.writer.sha() ?? '' });
  expect(data.status).toBe('queued');

  await checks.update({
    ...shop,
    check_run_id: data.id,
    conclusion: 'failure',
    output: { title: 'Red', summary: 'One failed' },
  });
  await checks.create({ ...shop, name: 'build', head_sha: data.head_sha, conclusion: 'success' });
  const list = async (filter: 'all' | 'latest') =>
    (await checks.listForRef({ ...shop, ref: 'main', filter })).data.check_runs;
  expect(await list('latest')).toMatchObject([{ conclusion: 'success' }]);
  expect(await list('all')).toMatchObject([
    { conclusion: 'success' },
    { status: 'completed', output: { title: 'Red' } },
  ]);
});
