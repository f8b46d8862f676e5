import { expect, it } from 'vitest';
import { runNow } from '../procedures/chores.js';
import { type Setting, Story } from '../story.js';
import { expectNothingNew, openWith, reply, resolved, review, suggestion, threads } from './reviews.js';

const ID = 'feedback-integration';
const begin = (setting: Partial<Setting> = {}) => Story.begin({ features: [], approved: false, ...setting });

it("at low applies writers' safe suggestions, signed, and nothing else", async () => {
  const story = await begin({ autonomy: { risk_tolerance: 'low' } });
  const { admin, writer, stranger, tokens } = story.github;
  story.github.protect({ signatures: true });
  expect(await expectNothingNew(story, ID)).toBe('No pull request has feedback to act on.');

  const files = {
    'a.txt': '1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7\r\n8\r\n',
    'b.txt': 'b\n',
    'c.txt': 'c\n',
    'package.json': '{}\n',
  };
  const pull = openWith(story, 'words', files);
  review(admin, pull, [
    { path: 'a.txt', start_line: 4, line: 5, body: suggestion('four and five') },
    { path: 'a.txt', line: 8, body: suggestion('eight') },
    { path: 'a.txt', line: 8, body: suggestion('VIII') },
    { path: 'a.txt', line: 7, side: 'LEFT', body: suggestion('left') },
    { path: 'c.txt', line: 1, body: suggestion('outdated') },
    { path: 'package.json', line: 1, body: suggestion('[]') },
    { path: 'b.txt', line: 1, body: 'Explain this.' },
  ]);
  for (const by of [stranger, story.github.as(tokens.actions)])
    review(by, pull, [{ path: 'b.txt', line: 1, body: suggestion('CANARY') }]);
  writer.commit('words', { 'a.txt': `0\r\n${files['a.txt']}`, 'c.txt': 'C\n' });
  const draft = openWith(story, 'sketch', { 'd.txt': 'd\n' }, true);
  review(admin, draft, [{ path: 'd.txt', line: 1, body: suggestion('D') }]);

  expect((await runNow(story, ID)).lines).toContain(`Kept off #${draft}: it is unfinished.`);
  expect(writer.files('words')).toMatchObject({
    ...files,
    'a.txt': '0\r\n1\r\n2\r\n3\r\nfour and five\r\n6\r\n7\r\n8\r\n',
    'c.txt': 'C\n',
  });
  const { commit } = writer.rest('GET /repos/{owner}/{repo}/commits/{ref}', { ref: 'words' });
  expect(commit.verification?.verified).toBe(true);
  expect([writer.file('d.txt', 'sketch'), story.comments(draft), story.agentRuns]).toEqual(['d\n', [], []]);
  expect(resolved(story, pull)).not.toContain(true);
  expect(story.comments(pull)).toEqual([
    expect.stringMatching(
      /^<!-- plate-pr-babysit -->[^]*Applied 1 suggestion[^]*the same lines[^]*only a person may change/,
    ),
  ]);
  await expectNothingNew(story, ID);
});

it('at medium repairs, resolves only what was addressed, and finishes after dying between its writes', async () => {
  const story = await begin();
  const { admin, writer, stranger, faults } = story.github;
  const pull = openWith(story, 'words', { 'a.txt': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n' });
  review(admin, pull, [
    { path: 'a.txt', line: 1, body: 'Shout it.' },
    { path: 'b.txt', line: 1, body: 'Why this?' },
    { path: 'c.txt', line: 1, body: suggestion('C') },
  ]);
  reply(stranger, threads(story, pull)[0]?.id, 'CANARY');
  review(stranger, pull, [{ path: 'a.txt', line: 1, body: 'CANARY' }], 'REQUEST_CHANGES');
  // It claims every remark, and acts on one.
  story.script(pull, `echo A > a.txt; echo Addressed: $(grep -o 'Remark [0-9a-f]*' "$folder/${pull}.brief")`);
  const fault = faults.add({ match: 'resolveReviewThread', effect: 'drop-request' });
  await story.tick({ procedure: { id: ID, request: 'first' } });
  review(admin, pull, [{ path: 'a.txt', line: 1, body: 'A late remark.' }]);
  await story.run({ ci: () => false });
  story.github.clock.advance(3_600_000);
  await story.tick();

  expect(fault.hits).toBe(1);
  expect(story.agentRuns).toEqual([`change ${pull}`]);
  expect(story.brief(pull)).toMatch(/Shout it\.[^]*Why this\?/);
  expect(story.brief(pull)).not.toMatch(/CANARY|stranger|late remark/);
  expect(writer.files('words')).toMatchObject({ 'a.txt': 'A\n', 'b.txt': 'b\n', 'c.txt': 'C\n' });
  expect(writer.pull(pull).commits).toBe(3);
  expect(resolved(story, pull)).toEqual([true, false, true, false, false]);
  expect(story.comments(pull)).toEqual([
    expect.stringMatching(/addresses 1 remark[^]*`b.txt` line 1: the agent did not/),
  ]);
  await expectNothingNew(story, ID);
});

it('pushes no repair that is red or whose branch has moved, and stops at the cap', async () => {
  const story = await begin({ engine: { max_attempts: 2, max_passes: 1 } });
  const { admin, writer } = story.github;
  const pull = openWith(story, 'words', { 'a.txt': 'a\n' });
  writer.label(pull, 'driver:agent');
  review(admin, pull, [{ path: 'a.txt', line: 1, body: 'Shout it.' }]);
  story.script(pull, 'echo A > a.txt');
  await story.tick({ procedure: { id: ID, request: 'first' } });
  const head = writer.commit('words', { 'b.txt': 'b\n' });
  await story.run({ ci: () => false });
  story.script(pull, `echo A > a.txt; echo 'export const shared = 1;' > src/shared.mjs`);
  await runNow(story, ID);
  reply(admin, threads(story, pull)[0]?.id, 'Please.');
  const runs = story.agentRuns.length;
  await runNow(story, ID);

  expect([writer.sha('words'), story.agentRuns.length, resolved(story, pull)]).toEqual([head, runs, [false]]);
  expect(story.comments(pull)).toEqual([
    expect.stringMatching(/the branch moved[^]*No repair was pushed[^]*had its 2 repairs/),
  ]);
});

it("resolves the threads that an Epic's own repair addressed, and hears only reviewers in scope", async () => {
  const story = await Story.begin({
    features: [{ number: 2, traces: [10] }],
    autonomy: { pr_review_scope: 'bot-only' },
    engine: { bots: ['github-actions'] },
  });
  await story.run({ until: () => story.pulls.length > 0, ci: () => false });
  const pull = story.pull(10).number;
  const remarks = ['src/t10.mjs', 'test/t10.test.mjs'].map((path) => ({ path, line: 1, body: suggestion('// Why?') }));
  review(story.github.writer, pull, remarks.slice(0, 1), 'REQUEST_CHANGES');
  await expectNothingNew(story, ID);
  await story.tick();
  expect(story.inFlight).toEqual([]);

  review(story.github.as(story.github.tokens.actions), pull, remarks, 'REQUEST_CHANGES');
  story.script(10, `echo '// Because.' >> src/t10.mjs`);
  await story.run();
  expect(resolved(story, pull)).toEqual([false, true, false]);
  await story.expectAtRest();
});
