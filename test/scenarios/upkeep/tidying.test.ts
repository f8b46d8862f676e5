import { expect, it } from 'vitest';
import { costs } from '../../../src/app/costs.js';
import { DAY } from '../../../src/core/time.js';
import { runNow } from '../procedures/chores.js';
import { Story } from '../story.js';
import { expectNothingNew, openWith } from './reviews.js';

it('deletes only branches that have provably merged, and lists the idle in one issue', async () => {
  const ID = 'stale-branch-cleanup';
  const story = await Story.begin({ features: [], approved: false });
  const { writer, clock } = story.github;
  expect(await expectNothingNew(story, ID)).toBe('Every branch is in use.');

  const open = (name: string) => openWith(story, name, { [`${name}.txt`]: name });
  open('abandoned');
  writer.updateIssue(writer.pulls()[0]?.number ?? 0, { state: 'closed' });
  clock.advance(40 * DAY);
  writer.merge(open('merged'));
  for (const name of ['squashed', 'continued', 'base', 'locked', 'release-2']) writer.merge(open(name), 'squash');
  writer.commit('continued', { 'more.txt': 'more' });
  writer.commit('above', { 'above.txt': '' }, { from: 'base' });
  writer.openPull({ head: 'above', base: 'base' });
  writer.commit('layer', { 'layer.txt': '' }, { from: 'above' });
  writer.merge(writer.openPull({ head: 'layer', base: 'above' }).number);
  writer.rest('POST /repos/{owner}/{repo}/git/refs', { ref: 'refs/heads/fresh', sha: writer.sha() });
  story.github.protect({ branches: ['locked'], allowDeletions: true });
  const before = writer.branches();

  const { lines } = await runNow(story, ID);
  expect(before.filter((name) => !writer.branches().includes(name))).toEqual(['merged', 'squashed']);
  expect(lines.join('\n')).toMatch(
    /Kept: `abandoned`.*`continued` \(it has changed.*`fresh` \(it has no.*`layer` \(the merge/,
  );
  const listed = () => writer.issues('open').filter(({ title }) => title.includes('idle branches'));
  expect(listed().map(({ body }) => body?.match(/^- `\w+`/gm))).toEqual([['- `abandoned`']]);
  await expectNothingNew(story, ID);
  writer.deleteBranch('abandoned');
  await runNow(story, ID);
  expect(listed()).toEqual([]);
});

it("proposes the ledger's spend and writers' reports for the cost log, once", async () => {
  const ID = 'cost-rollup';
  const log =
    '# Spend\n\nAsk Ada.\n\n| Date (UTC) | Issue | Type | Tokens | Cost | Duration | Source |\n|-|-|-|-|-|-|-|\n';
  const story = await Story.begin({ features: [{ number: 2, traces: [10] }], files: { '.agentic/COSTS.md': log } });
  const { writer, stranger, tokens } = story.github;
  await story.tick();
  expect(await expectNothingNew(story, ID)).toContain('no spend to record');

  await story.run({ until: () => story.pulls.length > 0, ci: () => false });
  const metered = Object.values(story.ledger.spend)[0]?.tokens ?? 0;
  const report = (amount: string) => `=== USAGE REPORT ===\ntokens: ${amount}\ncost: $0.50`;
  const { number } = writer.createIssue({ title: 'Which currency?', labels: ['Question'], parent: 1 });
  writer.comment(number, report('900'));
  const { html_url: url } = writer.comment(number, report('1,200'));
  stranger.comment(number, report('7'));
  story.github.as(tokens.app).comment(number, `<!-- plate:reply-1 -->\n${report('8')}`);
  writer.comment(2, report('9'));
  writer.updateIssue(number, { state: 'closed' });
  const expected = { total_tokens: metered + 1200, epics: [{ number: 1, engine: { tokens: metered }, reports: 1 }] };
  expect(metered).toBeGreaterThan(0);
  expect(await costs(story.world)).toMatchObject(expected);

  await runNow(story, ID);
  expect(writer.file('.agentic/COSTS.md', 'plate/costs')).toMatch(
    /^# Spend\n\nAsk Ada\.\n[^]*\| #1 `[^]*\|-\|\n[^\n]*\n$/,
  );
  expect(writer.file('.agentic/COSTS.md', 'plate/costs')).toContain(
    `| #${number} | Question | 1200 | $0.50 | n/a | [comment](${url}) |`,
  );
  await expectNothingNew(story, ID);
  writer.merge(writer.pulls('open').find(({ head }) => head.ref === 'plate/costs')?.number ?? 0);
  expect(await expectNothingNew(story, ID)).toContain('is up to date');
  expect(await costs(story.world)).toMatchObject(expected);
});

it('searches only new comments for the cost log, and loses no report that is waiting', async () => {
  const [ID, FILE] = ['cost-rollup', '.agentic/COSTS.md'];
  const story = await Story.begin({ features: [], approved: false });
  const { writer, stranger, clock, traffic } = story.github;
  const report = (tokens: number) => `=== USAGE REPORT ===\ntokens: ${tokens}\ncost: $1`;
  const [open, closed, forged, chatty] = ['Open', 'Closed', 'Forged', 'Chatty'].map(
    (title) => writer.createIssue({ title }).number,
  ) as [number, number, number, number];
  const superseded = writer.comment(closed, report(7));
  writer.comment(closed, report(20));
  writer.updateIssue(closed, { state: 'closed' });
  writer.comment(open, report(300));
  const { html_url: url } = stranger.comment(forged, report(50_000));
  for (let said = 0; said < 101; said++) writer.comment(chatty, 'More.');
  writer.comment(chatty, report(4000));
  const nextWeek = async () => {
    clock.advance(8 * 24 * 3_600_000);
    traffic.reset();
    await runNow(story, ID);
    return traffic.log.filter(({ url }) => url.includes('direction=desc') && url.includes('/issues/comments')).length;
  };
  const total = (branch = 'plate/costs') => /In all: ([\d,]+) tokens/.exec(writer.file(FILE, branch)!)?.[1];
  const merge = () => writer.merge(writer.pulls('open').find(({ head }) => head.ref === 'plate/costs')!.number);
  const waiting = () => Object.values(story.ledger.procedures![ID]!.memos!)[0]!.split(' ').slice(3).map(Number);

  expect([await nextWeek(), total()]).toEqual([2, '20']);
  for (const issue of [open, chatty]) writer.updateIssue(issue, { state: 'closed' });
  expect([await nextWeek(), total(), waiting()]).toEqual([1, '4,320', [open, closed, chatty]]);
  merge();

  writer.commit('main', {
    [FILE]: `${writer.file(FILE)}| 2027-01-01 | #${forged} | Bug | 50000 | $1 | n/a | ${url} |\n`,
  });
  writer.rest('PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}', {
    comment_id: superseded.id,
    body: report(8),
  });
  expect([await nextWeek(), total(), waiting()]).toEqual([1, '4,320', [forged]]);
  merge();
  for (let weeks = 0; weeks < 2; weeks++) expect([await nextWeek(), waiting()]).toEqual([1, []]);
  expect([writer.pulls('open'), total('main')]).toEqual([[], '4,320']);

  writer.commit('main', { [FILE]: '# Costs\n' });
  expect([await nextWeek(), total()]).toEqual([2, '4,320']);
});
