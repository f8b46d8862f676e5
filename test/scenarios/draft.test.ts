import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { draft } from '../../src/app/draft.js';
import { MINUTE } from '../../src/core/time.js';
import { PAGE } from '../fixtures/goals.js';
import { answerWith, wishList } from '../fixtures/outlines.js';
import { present } from '../fixtures/present.js';
import { runNow, withProcedures } from './procedures/chores.js';
import { type Setting, Story } from './story.js';

const signal = new AbortController().signal;

/** Issue #1 is an Epic with nothing under it. The Discussion takes the next free number in the first tick. */
const begin = (setting: Partial<Setting> = {}) => Story.begin({ features: [], approved: false, ...setting });

/** The agent gives these answers in turn, and the last from then on. */
function answer(story: Story, issue: number, ...outlines: object[]): void {
  const file = (nth: number) => join(story.folder, `answer-${nth}`);
  for (const [index, outline] of outlines.entries()) writeFileSync(file(index + 1), answerWith(outline));
  story.script(issue, `cat "$folder/answer-$(grep -c draft "$folder/runs")" || cat '${file(outlines.length)}'`);
}

function unclaimed() {
  const outline = wishList();
  outline.features[0]?.traces.pop();
  return outline;
}

function oneTrace(scenario: string) {
  const outline = wishList();
  const feature = present(outline.features[1]);
  present(feature.stories[0]?.scenarios[0]).name = scenario;
  present(feature.traces[0]).scenarios = [scenario];
  return { ...outline, features: [{ ...feature, after: [] }] };
}

const titles = (story: Story) =>
  story.github.writer
    .issues()
    .toSorted((a, b) => a.number - b.number)
    .map(({ title }) => title);

it('sends a tree that fails the pre-flight back before any issue is created, then files it and posts its plan', async () => {
  const story = await begin();
  const { writer, stranger, clock } = story.github;
  stranger.createIssue({ title: 'Wish lists, please', body: 'Like other shops. <!-- hidden order -->' });
  clock.advance(MINUTE);
  writer.comment(2, '/plate draft keep it small');
  answer(story, 2, unclaimed(), wishList());
  await story.tick();
  stranger.updateIssue(2, { body: 'A later order' });
  await story.work();
  await story.tick();
  expect([titles(story).length, story.inFlight]).toEqual([2, ['draft 2']]);
  await story.work();
  expect(story.brief(2)).toMatch(/Like other shops.*keep it small.*`An item goes`.* is claimed by no Trace/s);
  expect(story.brief(2)).not.toMatch(/(hidden|later) order/);

  await story.run();
  expect(titles(story).slice(2, 5)).toEqual(['🎯 Epic: Wish lists', '🚀 Feature: Keep a list', '☄️ Trace: Save']);
  const [epic] = story.last.snapshot.epics;
  expect(epic?.breakdown).toEqual([5, 9]);
  expect(epic?.features.map(({ plan, blockers }) => [plan, blockers.map(({ name }) => name)])).toEqual([
    [[6, 7, 8], []],
    [[10], ['#5']],
  ]);
  expect([writer.issue(2).body, story.comments(2).at(-1)]).toEqual(['A later order', expect.stringContaining('go #4')]);
  expect(story.comments(4)).toEqual([expect.stringContaining('<!-- plate:plan -->')]);
  expect(story.waits).toContain('#4 waits: its plan is not approved');
  expect([story.agentRuns.length, story.ledger.errands]).toEqual([2, {}]);
  await story.expectAtRest();
});

it.each(['app', 'actions'] as const)('builds what it drafted into a bare Epic as `%s`, after a go', async (as) => {
  const story = await begin({ as });
  const { writer } = story.github;
  const own = writer.issue(1).body ?? '';
  writer.comment(1, '/plate draft');
  answer(story, 1, oneTrace('Step 4 works'));
  await story.run();
  expect([writer.issue(1).body?.endsWith(own), story.agentRuns]).toEqual([true, ['draft 1']]);
  writer.updateIssue(4, { body: `${writer.issue(4).body ?? ''}\n\nA writer's note.` });
  writer.comment(1, '/plate go');
  await story.run();
  expect([writer.issues('open').map(({ title }) => title), writer.file('src/t4.mjs')]).toEqual([
    [],
    expect.stringContaining('4'),
  ]);
  await story.expectAtRest();
});

it('gives up after three answers, says why, and creates nothing', async () => {
  const story = await begin();
  story.github.writer.comment(1, '/plate draft');
  answer(story, 1, unclaimed());
  await story.run();
  expect(story.comments(1).at(-1)).toMatch(
    /3 answers failed the pre-flight.*claimed by no Trace.*No issue was created/,
  );
  expect([titles(story).length, story.agentRuns.length]).toEqual([1, 3]);
  await story.expectAtRest();
});

it("refuses a stranger's edit after the command, a stranger's command, and a paused or switched-off engine", async () => {
  const story = await begin();
  const { writer, stranger, clock } = story.github;
  stranger.createIssue({ title: 'An idea' });
  stranger.comment(2, '/plate draft');
  writer.comment(2, '/plate draft');
  clock.advance(MINUTE);
  stranger.updateIssue(2, { title: 'Another idea' });
  writer.comment(1, '/plate pause');
  writer.comment(1, '/plate draft');
  await story.run();
  expect(story.comments(2).slice(2)).toEqual([expect.stringContaining('edited since that command')]);
  expect(story.comments(1).at(-1)).toMatch(/Nothing is drafted while .* paused the engine/);
  story.configure({ autonomy: { risk_tolerance: 'off' } });
  await expect(draft(story.world, 'An idea', { signal })).rejects.toThrow('the risk tolerance is `off`');
  expect(story.agentRuns).toEqual([]);
});

it('duplicates nothing when a tick dies after each of its writes, and lets nobody approve half a tree', async () => {
  const story = await begin({
    issueTypes: ['Epic', 'Feature'],
    files: { '.wtf/config.json': '{"classification":"types"}' },
  });
  const { writer, faults } = story.github;
  writer.createIssue({ title: 'Wish lists' });
  writer.comment(2, '/plate draft');
  answer(story, 2, wishList());
  await story.tick();
  await story.work();
  // An edit may be made again unread, and then gets its reply.
  const seen = new Set<string>();
  const isNew = ({ summary, body }) => seen.size < seen.add(summary + JSON.stringify(body)).size;
  faults.add({
    match: /^(POST|PATCH) \S*\/issues|^mutation updateIssue/,
    times: Infinity,
    effect: (request) => (isNew(request) ? 'drop-reply' : undefined),
  });
  let tried = false;
  for (let deaths = 0; deaths < 20 && !(await story.tick().catch(() => undefined)); deaths++) {
    if (tried || titles(story).length < 5) continue;
    writer.comment(4, '/plate go');
    tried = true;
  }
  expect([tried, titles(story).length, story.comments(2).length]).toEqual([true, 9, 3]);
  expect(story.comments(4).join()).toContain('still being drafted');
  expect([writer.issue(5).type?.name, writer.labels(5), writer.labels(6)]).toEqual([
    'Feature',
    [],
    expect.arrayContaining(['trace']),
  ]);
  expect(story.last.snapshot.epics[0]?.features.map(({ plan }) => plan)).toEqual([[6, 7, 8], [10]]);
  await story.expectAtRest();
});

it("drafts from one sentence in this process, and touches no other Epic's work", async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [3] }], as: 'writer' });
  answer(story, 0, unclaimed(), wishList());
  story.github.traffic.reset();
  expect(await draft({ ...story.world, dryRun: true }, 'Wish lists', { signal })).toEqual({
    state: 'dry-run',
    waits: [],
  });
  expect(story.github.traffic.writes).toEqual([]);
  expect((await draft(story.world, 'Wish lists', { signal: AbortSignal.abort() })).state).toBe('waiting');

  const made = await draft(story.world, 'Wish lists', { signal });
  expect(made).toMatchObject({ state: 'drafted', epic: 5, plan: { findings: [], notes: [], approvedBy: undefined } });
  expect(made.plan?.features.map(({ subPhases }) => subPhases)).toEqual([[[7], [8, 9]], [[11]]]);
  expect([story.agentRuns, Object.keys(story.ledger.drafts ?? {}).length]).toEqual([['draft 0', 'draft 0'], 1]);
});

it('opens stubs from the Goals only at high, once each, and builds none until it has been drafted and approved', async () => {
  const goals =
    '## How We Intend to Succeed\n\n- Loyalty: @all come back\n- Speed, in #1\n\n## Open Questions\n\n- Who pays?\n';
  const story = await begin({ files: { 'docs/wiki/Goals.md': goals } });
  const { writer } = story.github;
  const stubs = () =>
    writer
      .issues()
      .filter(({ body }) => body?.startsWith('<!-- plate:stub-'))
      .toSorted((a, b) => a.number - b.number);
  answer(story, 0, oneTrace('It works'));
  await draft(story.world, 'One', { signal });
  expect(stubs()).toEqual([]);
  story.configure({ autonomy: { risk_tolerance: 'high' } });
  await draft(story.world, 'Two', { signal });
  const [epic, research] = stubs().map(({ number }) => number) as [number, number];
  expect(stubs().map(({ title }) => title)).toEqual(['🎯 Epic: Loyalty', '[Research]: Who pays?']);
  expect(writer.labels(epic)).toEqual(['epic', 'need:refinement']);

  writer.updateIssue(research, { state: 'closed' });
  writer.comment(epic, '/plate go');
  writer.comment(epic, '/plate draft');
  answer(story, epic, oneTrace('It works'));
  await story.run();
  expect([stubs().length, writer.labels(epic), story.ledger.epics[epic]?.approval]).toEqual([2, ['epic'], undefined]);
  writer.label(epic, 'need:refinement');
  writer.comment(epic, '/plate go');
  await story.tick();
  expect([story.inFlight, story.waits]).toEqual([[], expect.stringContaining('labelled `need:refinement`')]);
});

it('opens stubs from a procedure, as many as it allows a run, and none twice though a reply is lost', async () => {
  const steps = [{ tool: 'plate_plan_epic', args: { max_stubs: 1 } }];
  const files = { 'docs/wiki/Goals.md': '## How We Intend to Succeed\n\n- Loyalty\n- Speed\n' };
  const story = await withProcedures([{ id: 'plan', cadence: 'manual', steps }], { files });
  await runNow(story, 'plan');
  expect(titles(story)).toHaveLength(1);
  story.configure({ autonomy: { risk_tolerance: 'high' } });
  const lost = story.github.faults.add({ match: /^POST \S*\/issues$/, effect: 'drop-reply' });
  await expect(runNow(story, 'plan')).rejects.toThrow('tries again');
  story.github.clock.advance(60 * MINUTE);
  expect((await story.tick()).runs).toMatchObject([{ result: 'applied' }]);
  expect([lost.hits, titles(story).slice(1)]).toEqual([1, ['🎯 Epic: Loyalty']]);
  await runNow(story, 'plan');
  await runNow(story, 'plan');
  expect(titles(story).slice(1)).toEqual(['🎯 Epic: Loyalty', '🎯 Epic: Speed']);
});

it('gives a gap a Question or a stub, never both', async () => {
  const page = (...questions: string[]) => ({
    'docs/wiki/Goals.md': PAGE.replace('None today.', questions.map((one) => `- ${one}`).join('\n')),
  });
  const procedures = [
    { id: 'plan', steps: [{ tool: 'plate_plan_epic', args: { max_stubs: 20 } }] },
    { id: 'ask', steps: [{ tool: 'plate_perform_information_audit' }] },
  ];
  const setting = { autonomy: { risk_tolerance: 'high' }, engine: { agent: undefined }, files: page('Who pays?') };
  const story = await withProcedures(procedures, setting);
  await runNow(story, 'ask');
  story.github.writer.createIssue({ title: 'Who ships?', labels: ['Question'] });
  story.github.admin.commit('main', page('Who pays?', 'Who ships?', 'Who packs?'));
  await runNow(story, 'plan');
  await runNow(story, 'ask');
  expect(titles(story).filter((title) => title.includes('Who'))).toEqual([
    '[Question]: Who pays?',
    'Who ships?',
    '[Research]: Who packs?',
  ]);
});
