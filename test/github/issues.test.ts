import { expect, test } from 'vitest';
import { client, pullWith, send, shop, start } from './rig.js';

test('lists page with Link headers, filter by every label whatever its case, and include pull requests', async () => {
  const github = await start();
  for (let n = 1; n <= 130; n++)
    github.writer.createIssue({ title: `#${n}`, labels: n % 2 ? ['Odd', 'all'] : ['all'] });
  pullWith(github, 'topic', { a: '1' });
  const octokit = client(github);

  const first = await octokit.rest.issues.listForRepo(shop);
  expect(first.data).toHaveLength(30);
  expect(first.data[0]).toMatchObject({ number: 131, pull_request: { merged_at: null } });
  expect(first.headers.link).toMatch(/page=2>; rel="next", .*page=5>; rel="last"/);
  expect((await octokit.rest.issues.listForRepo({ ...shop, per_page: 500 })).data).toHaveLength(100);
  expect(await octokit.paginate(octokit.rest.issues.listForRepo, { ...shop, labels: 'odd,ALL' })).toHaveLength(65);
  expect(github.traffic.counts).toMatchObject({ rest: 5, writes: 0 });
});

test('labels are created by use, and come off by any spelling', async () => {
  const github = await start();
  github.writer.createIssue({ title: 'One' });
  const { issues } = client(github).rest;

  await issues.addLabels({ ...shop, issue_number: 1, labels: ['risk:low', 'a/b', 'RISK:LOW'] });
  await send(github, github.tokens.app, 'POST /repos/acme/shop/issues/1/labels', ['bare']);
  await issues.removeLabel({ ...shop, issue_number: 1, name: 'A/B' });

  expect(github.writer.labels(1)).toEqual(['risk:low', 'bare']);
  await expect(issues.removeLabel({ ...shop, issue_number: 1, name: 'a/b' })).rejects.toMatchObject({ status: 404 });
  await expect(issues.createLabel({ ...shop, name: 'Bare' })).rejects.toThrow('already_exists');
});

test('a stranger may speak, but not label, type or edit what others wrote', async () => {
  const { writer, stranger } = await start();
  expect(writer.createIssue({ title: 'Ours', type: 'feature' }).type?.name).toBe('Feature');
  expect(stranger.createIssue({ title: 'Theirs', labels: ['epic'], type: 'Bug' })).toMatchObject({
    labels: [],
    type: null,
  });

  expect(stranger.comment(1, 'Hello').author_association).toBe('NONE');
  expect(stranger.updateIssue(2, { state: 'closed' })).toMatchObject({ state: 'closed', state_reason: 'completed' });
  expect(() => stranger.updateIssue(1, { body: 'Mine' })).toThrow('push access');
  expect(() => stranger.label(2, 'epic')).toThrow('push access');
  expect(() => writer.createIssue({ title: 'Odd', type: 'Saga' })).toThrow('Validation Failed');
});

test('comments are found by their last update, on the server’s clock', async () => {
  const github = await start();
  github.writer.createIssue({ title: 'One' });
  github.clock.set('2030-01-01T00:00:00Z');
  const [edited] = ['first', 'second'].map((body) => github.writer.comment(1, body));
  github.clock.advance(3_600_000);
  github.writer.comment(1, 'third');
  github.clock.advance(60_000);
  const { issues } = client(github).rest;
  await issues.updateComment({ ...shop, comment_id: Number(edited?.id), body: 'edited' });

  const found = await issues.listCommentsForRepo({
    ...shop,
    since: '2030-01-01T01:00:00Z',
    sort: 'updated',
    direction: 'asc',
  });
  expect(found.data.map((comment) => comment.body)).toEqual(['third', 'edited']);
  expect(found.headers.date).toMatch(/01 Jan 2030 01:01/);
});

test('bodies stop at 65,536 characters, and malformed requests are refused', async () => {
  const github = await start();
  const create = (body: unknown) => send(github, github.tokens.writer, 'POST /repos/acme/shop/issues', body);

  expect((await create({ title: 'Long', body: 'é'.repeat(65_536) })).status).toBe(201);
  expect((await create({ title: 'Longer', body: 'x'.repeat(65_537) })).status).toBe(422);
  expect((await create({ body: 'No title' })).body.message).toContain("required property 'title'");
  expect((await create({ title: 'Labels', labels: 'epic' })).status).toBe(422);
  expect(github.writer.issues()).toHaveLength(1);
});

test('links take database ids, keep their order and reach other repositories', async () => {
  const github = await start();
  const { writer } = github;
  github.addRepository('acme/api');
  const foreign = github.as(writer.token, 'acme/api').createIssue({ title: 'Elsewhere' });
  writer.createIssue({ title: 'Epic' });
  const first = writer.createIssue({ title: 'First', parent: 1 });
  const second = writer.createIssue({ title: 'Second', parent: 1, blockedBy: [2] });
  const issue = '/repos/{owner}/{repo}/issues/{issue_number}';

  writer.rest(`PATCH ${issue}/sub_issues/priority`, { issue_number: 1, sub_issue_id: second.id, before_id: first.id });
  writer.rest(`POST ${issue}/dependencies/blocked_by`, { issue_number: 3, issue_id: foreign.id });
  writer.updateIssue(2, { state: 'closed' });

  expect(writer.rest(`GET ${issue}/sub_issues`, { issue_number: 1 }).map(({ number }) => number)).toEqual([3, 2]);
  expect(writer.issue(1).sub_issues_summary).toEqual({ total: 2, completed: 1, percent_completed: 50 });
  expect(writer.issue(3).issue_dependencies_summary).toMatchObject({ blocked_by: 1, total_blocked_by: 2 });
  expect(() => writer.rest(`POST ${issue}/sub_issues`, { issue_number: 2, sub_issue_id: 3 })).toThrow('Not Found');
  expect(() => writer.addSubIssue(2, 3)).toThrow('Validation Failed');
  expect(() => writer.addSubIssue(2, 1)).toThrow('Validation Failed');
});
