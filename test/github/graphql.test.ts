import { expect, test } from 'vitest';
import type { LocalGitHub } from './index.js';
import { client, pullWith, send, start } from './rig.js';

const inShop = (fields: string) => `{ repository(owner: "acme", name: "shop") { ${fields} } }`;

async function ask(github: LocalGitHub, query: string, token = github.tokens.actions) {
  return (await send(github, token, 'POST /graphql', { query })).body;
}

test('reads an issue tree with fragments and variables, and spells bots as GitHub does', async () => {
  const github = await start();
  github.writer.createIssue({ title: 'Epic', labels: ['epic'], type: 'Feature' });
  github.writer.createIssue({ title: 'One', parent: 1 });
  github.as(github.tokens.actions).createIssue({ title: 'Two', parent: 1, blockedBy: [2] });
  github.admin.updateIssue(3, { body: 'Edited' });

  const data = await client(github, github.tokens.actions).graphql(
    `query($n: Int!) { viewer { login } repository(owner: "acme", name: "shop") {
       epic: issueOrPullRequest(number: $n) { ... on Issue { issueType { name } subIssues(last: 1) { totalCount nodes { ...child } } } } } }
     fragment child on Issue { author { __typename login } editor { login } parent { number } blockedBy(first: 5) { nodes { number state } } }`,
    { n: 1 },
  );
  const child = {
    author: { __typename: 'Bot', login: 'github-actions' },
    editor: { login: 'admin' },
    parent: { number: 1 },
    blockedBy: { nodes: [{ number: 2, state: 'OPEN' }] },
  };
  expect(data).toEqual({
    viewer: { login: 'github-actions[bot]' },
    repository: { epic: { issueType: { name: 'Feature' }, subIssues: { totalCount: 2, nodes: [child] } } },
  });
});

test('what is missing or forbidden is an error beside partial data', async () => {
  const github = await start({ files: { '.plate': '{}', 'dir/a.png': Buffer.from([0, 1]) } });
  const query = inShop(`issue(number: 9) { id } discussions(first: 1) { totalCount }
    none: object(expression: "HEAD:none") { oid }
    plate: object(expression: "HEAD:.plate") { ... on Blob { text } }
    dir: object(expression: "main:dir") { ... on Tree { entries { path object { ... on Blob { text isBinary } } } } }
    head: object(expression: "HEAD") { ... on Commit { file(path: "none") { oid } } }`);

  expect(await ask(github, query, github.actionsToken({ contents: 'read', issues: 'read' }))).toMatchObject({
    data: { repository: null },
  });
  expect(await ask(github, query)).toMatchObject({
    data: {
      repository: {
        issue: null,
        none: null,
        plate: { text: '{}' },
        dir: { entries: [{ path: 'dir/a.png', object: { text: null, isBinary: true } }] },
      },
    },
    errors: [
      { type: 'NOT_FOUND', path: ['repository', 'issue'] },
      { type: 'NOT_FOUND', path: ['repository', 'head', 'file'] },
    ],
  });
});

test.each([
  ['issues { nodes { id } }', 'MISSING_PAGINATION_BOUNDARIES'],
  ['issues(first: 101) { nodes { id } }', 'EXCESSIVE_PAGINATION'],
  [
    'issues(first: 100) { nodes { subIssues(first: 100) { nodes { labels(first: 100) { nodes { id } } } } } }',
    'MAX_NODE_LIMIT_EXCEEDED',
  ],
])('refuses %s', async (fields, type) => {
  expect(await ask(await start(), inShop(fields))).toMatchObject({ errors: [{ type }] });
});

test('charges for full pages, whatever is in them', async () => {
  const github = await start();
  const fields =
    'issues(first: 100) { nodes { subIssues(first: 10) { nodes { labels(first: 5) { nodes { id } } } } } }';
  const { data } = await ask(github, inShop(fields).replace('{', '{ rateLimit { cost nodeCount }'));

  expect(data).toMatchObject({ rateLimit: { cost: 11, nodeCount: 6100 } });
  expect(github.traffic.counts).toMatchObject({ graphql: 1, points: 11 });
});

test('a field or an argument that is not implemented fails, even where no data reaches it', async () => {
  const github = await start();
  expect(await ask(github, inShop('issues(first: 1) { nodes { bodyHTML } }'))).toMatchObject({
    errors: [{ type: 'NOT_IMPLEMENTED' }],
  });
  await ask(github, inShop('issues(first: 1, filterBy: { createdBy: "x" }) { totalCount }'));
  expect(await ask(github, inShop('invented'))).toHaveProperty('errors.0.message', expect.stringContaining('invented'));

  expect(github.problems.splice(0)).toEqual([
    expect.stringContaining('Issue.bodyHTML'),
    expect.stringContaining('"filterBy"'),
  ]);
});

test('a cursor survives the closing of what was already read', async () => {
  const { writer } = await start();
  for (const title of ['1', '2', '3', '4']) writer.createIssue({ title });
  type Page = { repository: { issues: { nodes: unknown[]; pageInfo: { endCursor: string } } } };
  const page = (after: string | null) =>
    writer.graphql<Page>(
      inShop(
        `issues(first: 2, states: OPEN, after: ${JSON.stringify(after)}) { nodes { number } pageInfo { endCursor hasNextPage } }`,
      ),
    ).repository.issues;

  const { endCursor } = page(null).pageInfo;
  writer.updateIssue(1, { state: 'closed' });
  expect(page(endCursor)).toMatchObject({ nodes: [{ number: 3 }, { number: 4 }], pageInfo: { hasNextPage: false } });
});

test('shows a pull request’s reviews, rules and checks', async () => {
  const github = await start();
  github.protect({ source: 'classic', requiredReviews: 1, requiredChecks: ['build'] });
  const { number, sha } = pullWith(github, 'topic', { 'README.md': null });
  const query = inShop(`pullRequest(number: ${number}) { mergeable mergeStateStatus reviewDecision
    baseRef { refUpdateRule { requiredStatusCheckContexts } compare(headRef: "topic") { aheadBy behindBy } }
    files(first: 5) { nodes { path changeType } }
    latestOpinionatedReviews(first: 5, writersOnly: true) { nodes { state commit { oid } } }
    commits(last: 1) { nodes { commit { statusCheckRollup { state } } } } }`);
  const read = () => github.writer.graphql<{ repository: { pullRequest: unknown } }>(query).repository.pullRequest;

  expect(read()).toMatchObject({
    mergeable: 'UNKNOWN',
    mergeStateStatus: 'UNKNOWN',
    reviewDecision: 'REVIEW_REQUIRED',
    baseRef: { refUpdateRule: { requiredStatusCheckContexts: ['build'] }, compare: { aheadBy: 1, behindBy: 0 } },
    files: { nodes: [{ path: 'README.md', changeType: 'DELETED' }] },
    commits: { nodes: [{ commit: { statusCheckRollup: null } }] },
  });
  github.admin.review(number);
  github.admin.review(number, 'COMMENT');
  github.stranger.review(number, 'REQUEST_CHANGES');
  github.writer.setStatus(sha, 'build');
  expect(read()).toMatchObject({
    mergeStateStatus: 'CLEAN',
    reviewDecision: 'APPROVED',
    latestOpinionatedReviews: { nodes: [{ state: 'APPROVED', commit: { oid: sha } }] },
    commits: { nodes: [{ commit: { statusCheckRollup: { state: 'SUCCESS' } } }] },
  });
});

test('discussions record their editor, limit their bodies and can be switched off', async () => {
  const github = await start();
  const bot = github.as(github.tokens.actions);
  type Ids = { repository: { id: string; discussionCategory: { id: string } } };
  const { repository } = bot.graphql<Ids>(inShop('id discussionCategory(slug: "general") { id }'));
  const create = (body: string) =>
    bot.graphql('mutation($input: CreateDiscussionInput!) { createDiscussion(input: $input) { discussion { id } } }', {
      input: { repositoryId: repository.id, categoryId: repository.discussionCategory.id, title: 'Ledger', body },
    });

  create('One');
  const id = bot.discussions()[0]?.id ?? '';
  await ask(
    github,
    `mutation { updateDiscussion(input: { discussionId: "${id}", body: "Two" }) { clientMutationId }
    addDiscussionComment(input: { discussionId: "${id}", body: "Note" }) { comment { url } } }`,
    github.tokens.writer,
  );
  expect(
    bot.graphql(
      inShop('discussion(number: 1) { body viewerDidAuthor editor { login } comments(last: 1) { nodes { body } } }'),
    ),
  ).toEqual({
    repository: {
      discussion: {
        body: 'Two',
        viewerDidAuthor: true,
        editor: { login: 'writer' },
        comments: { nodes: [{ body: 'Note' }] },
      },
    },
  });
  expect(github.traffic.writes).toEqual(['mutation updateDiscussion addDiscussionComment']);
  expect(() => create('x'.repeat(65_537))).toThrow('Body is too long');

  bot.graphql(`mutation { deleteDiscussion(input: { id: "${id}" }) { clientMutationId } }`);
  expect(bot.discussions()).toEqual([]);
  github.settings.discussions = false;
  expect(() => create('Three')).toThrow('Resource not accessible by integration');
});

test('updateRefs moves all of its refs or none', async () => {
  const { writer } = await start();
  const [old, sha, none] = [writer.sha(), writer.commit('main', { a: '1' }), '0'.repeat(40)];
  const { id } = writer.graphql<{ repository: { id: string } }>(inShop('id')).repository;
  const update = (...refUpdates: object[]) =>
    writer.graphql('mutation($input: UpdateRefsInput!) { updateRefs(input: $input) { clientMutationId } }', {
      input: { repositoryId: id, refUpdates },
    });

  update({ name: 'refs/plate/ledger', beforeOid: none, afterOid: old });
  expect(() =>
    update({ name: 'refs/heads/new', afterOid: sha }, { name: 'refs/plate/ledger', beforeOid: none, afterOid: sha }),
  ).toThrow('expected');
  expect(() => update({ name: 'refs/heads/main', afterOid: old })).toThrow('not a fast forward');
  expect([writer.sha('refs/plate/ledger'), writer.sha('new')]).toEqual([old, undefined]);
});
