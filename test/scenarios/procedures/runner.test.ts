import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { listProcedures, runProcedure } from '../../../src/app/procedures.js';
import type { Outcome } from '../../../src/core/procedures/outcome.js';
import { DAY, HOUR } from '../../../src/core/time.js';
import type { Tool } from '../../../src/procedures/tool.js';
import { TOOLS } from '../../../src/procedures/tools/index.js';
import { procedureListLines } from '../../../src/report/procedures.js';
import { tick } from '../../../src/tick/tick.js';
import { present } from '../../fixtures/present.js';
import type { Story } from '../story.js';
import { runNow, withProcedures } from './chores.js';

/** Adds a tool for the length of a test, and gives a step that calls it. */
function lend(name: string, run: (base: string) => Omit<Outcome, 'report'>, more: Partial<Tool> = {}) {
  const tools = TOOLS as Tool[];
  const tool: Tool = {
    name,
    description: '',
    risk: 'low',
    args: {},
    run: async ({ snapshot }) => ({ report: [], ...run(snapshot.target.oid) }),
    ...more,
  };
  tools.push(tool);
  onTestFinished(() => void tools.splice(tools.indexOf(tool), 1));
  return { tool: name };
}

const finding = (key: string, body = 'It is so.') => ({ key, title: `Problem ${key}`, body, labels: ['Audit'] });
const runsOf = ({ github }: Story, id: string) =>
  github.writer
    .discussions()
    .flatMap(({ comments }) => comments)
    .filter((body) => body.startsWith(`<!-- PLATE-PROCEDURE-RUN:${id} `));
const problems = ({ github }: Story) => github.writer.issues().filter(({ title }) => title.startsWith('Problem'));
const signal = new AbortController().signal;

test('an issue whose reply was lost is not opened again by the next procedure while lists lag', async () => {
  const steps = [lend('look', () => ({ findings: [finding('a')] }))];
  const story = await withProcedures(['one', 'two'].map((id) => ({ id, cadence: 'nightly', steps })));
  story.github.clock.stop();
  story.github.settings.listLag = 3000;
  const fault = story.github.faults.add({ match: /POST .*\/issues$/, effect: 'drop-reply' });
  await story.tick();
  story.github.clock.advance(HOUR);
  expect([fault.hits, problems(story).length]).toEqual([1, 1]);
});

test('a run has one comment and its findings one issue each, though replies are lost and ticks overlap', async () => {
  let found = [finding('a'), finding('b')];
  const steps = [
    lend('look', () => ({
      findings: found,
      cleared: ['a', 'b'].filter((key) => !found.some((one) => one.key === key)),
    })),
  ];
  const story = await withProcedures([
    { id: 'one', cadence: 'nightly', steps, log_to: 'logs/' },
    { id: 'two', cadence: 'weekly', steps },
  ]);
  const { github } = story;
  const faults = [/POST .*\/issues$/, /addDiscussionComment/].map((match) =>
    github.faults.add({ match, effect: 'drop-reply' }),
  );
  const rival = tick(story.connect(github.tokens.app), { reach: 'admit' });
  const runs = [...(await story.tick()).runs, ...(await rival).runs, ...(await story.tick()).runs];
  expect(faults.map(({ hits }) => hits)).toEqual([1, 1]);
  expect(problems(story)).toHaveLength(2);
  expect([runsOf(story, 'one').length, runsOf(story, 'two').length]).toEqual([1, 1]);
  expect(runsOf(story, 'one')[0]).toMatch(
    /^<!-- PLATE-PROCEDURE-RUN:one cadence=nightly risk=medium -->.*=== USAGE REPORT ===\ntokens: 0\ncost: \$0\.00\nduration: /s,
  );
  const { file } = present(runs.find(({ id }) => id === 'one')?.kept);
  expect(file).toMatch(/\/logs\/one-\d{8}T\d{6}Z\.md$/);
  expect(readFileSync(file, 'utf8')).toContain('PLATE-PROCEDURE-RUN:one');
  await story.expectAtRest();

  // Ours are found behind a page of newer issues and without their label. A stranger's copy is not ours.
  const [a, b] = problems(story).toSorted((x, y) => x.title.localeCompare(y.title));
  github.writer.unlabel(present(a).number, 'plate:finding');
  for (let n = 0; n < 101; n++) github.as(github.tokens.app).createIssue({ title: `Other ${n}` });
  const copy = github.stranger.createIssue({ title: 'Copy', body: present(a).body ?? '' });
  github.writer.label(copy.number, 'plate:finding');
  found = [finding('a', 'It is worse.')];
  github.clock.advance(DAY);
  await story.tick();
  expect(github.writer.issue(present(a).number).body).toContain('It is worse.');
  expect(github.writer.issue(copy.number).body).not.toContain('It is worse.');
  expect(github.writer.issue(present(b).number).state).toBe('closed');

  github.writer.updateIssue(present(a).number, { state: 'closed' });
  found = ['a', ...'0123456789X'.split('')].map((key) => finding(key));
  const { opened, lines } = await runNow(story, 'one');
  expect(opened).toHaveLength(10);
  expect([lines[0], lines.at(-1)]).toEqual([
    `Left closed in #${present(a).number}: \`Problem a\`.`,
    expect.stringContaining('past the cap'),
  ]);
  await story.expectAtRest();
});

test('what is broken, lacking, unmet or throwing is named, and the rest runs', async () => {
  let tries = 0;
  const throwing = lend('throw', () => {
    tries++;
    throw new Error('no such @shelf');
  });
  const audit = lend('audit', () => ({ findings: [finding('a')] }), { audit: true });
  const weekly = { cadence: 'weekly', risk_level: 'low' };
  const story = await withProcedures(
    [
      { id: 'a-throws', ...weekly, steps: [throwing] },
      { id: 'b-lacks', ...weekly, steps: [audit, { action: 'plate_monitor_market' }] },
      { id: 'c-args', ...weekly, steps: [{ tool: 'agent', args: { promt: 'x' } }] },
      { id: 'd-unmet', ...weekly, steps: [audit], requires: ['file:docs/'] },
      { id: 'e-understates', ...weekly, steps: [{ tool: 'agent', args: { prompt: 'x', output: 'pr' } }] },
      { id: 'f-audit', ...weekly, risk_level: 'medium', steps: [audit], requires: ['file:src/shared.mjs'] },
    ],
    { autonomy: { risk_tolerance: 'low' }, files: { '.agentic/procedures/typo.json': '{ "id": ' } },
  );
  const { runs, orders } = await story.tick();
  expect(runs.map(({ id, result }) => `${id} ${result}`)).toEqual([
    'b-lacks broken',
    'c-args broken',
    'd-unmet skipped',
    'e-understates skipped',
    'f-audit dry-run',
  ]);
  expect([orders, problems(story)]).toEqual([[], []]);
  expect(runsOf(story, 'f-audit')[0]).toContain('Would open an issue: `Problem a`.');
  for (const cause of [
    'typo.json` is not valid JSON',
    '`plate_monitor_market` (step 2)',
    '`promt` is not a known key',
    '`no such @shelf`',
  ])
    expect(story.waits).toContain(cause);
  await story.expectAtRest();
  const listed = procedureListLines(await listProcedures(story.world)).join('\n');
  expect(listed).toContain(
    'e-understates (weekly, medium risk): cannot run: its risk is `medium`, above the tolerance of `low`.',
  );
  expect(listed).toMatch(/f-audit \(weekly, medium risk\): next .*; audits only report .*; last .*, dry-run\./);

  for (let hour = 0; hour < 3; hour++) {
    story.github.clock.advance(HOUR);
    await story.tick();
  }
  expect([tries, runsOf(story, 'a-throws').length]).toEqual([3, 1]);
  expect(story.waits).toContain('its last run failed: step 1 (`throw`) stopped');
});

test("a change has one pull request, which keeps a person's commits and stays closed", async () => {
  let files: Record<string, string> = { 'NOTES.md': 'one\n' };
  const steps = [
    lend('note', (base) => ({
      proposals: [{ key: 'notes', title: 'Update the notes', body: files['NOTES.md'] ?? '', base, change: { files } }],
    })),
  ];
  const story = await withProcedures([{ id: 'notes', steps }], { engine: { checks: ['never'] } });
  const { writer } = story.github;
  const note = async (text: string) => {
    files = { 'NOTES.md': text };
    return (await runNow(story, 'notes')).lines.join('\n');
  };
  story.github.traffic.reset();
  const dry = await runProcedure({ ...story.world, dryRun: true }, 'Notes', { signal });
  expect([dry.run?.lines, story.github.traffic.writes]).toEqual([['Would propose `Update the notes`.'], []]);

  await note('one\n');
  const { number } = present(writer.pulls()[0]);
  expect(writer.labels(number)).toEqual(['risk:medium']);
  writer.commit('main', { 'other.txt': 'x' });
  expect(await note('one\n')).toContain(`is already in #${number}`);
  const theirs = writer.commit('plate/notes', { 'mine.txt': 'mine' });
  expect(await note('two\n')).toContain(`Updated #${number}`);
  expect(writer.files('plate/notes')).toMatchObject({ 'NOTES.md': 'two\n', 'mine.txt': 'mine', 'other.txt': 'x' });
  expect([writer.sha('plate/notes^1'), writer.pull(number).body]).toEqual([theirs, expect.stringContaining('two')]);
  const clash = writer.commit('plate/notes', { 'NOTES.md': 'my own\n' });
  expect(await note('three\n')).toContain("a person's work on `plate/notes` is in its way");
  expect(writer.sha('plate/notes')).toBe(clash);

  writer.updateIssue(number, { state: 'closed' });
  writer.deleteBranch('plate/notes');
  expect(await note('two\n')).toContain(`stays closed in #${number}`);
  story.github.protect({ signatures: true });
  await note('four\n');
  const [next] = writer.pulls('open');
  const { data } = await story.world.github.rest.git.getCommit({
    ...story.world.github.here,
    commit_sha: present(next).head.sha,
  });
  expect(data.verification.verified).toBe(true);

  files = { 'AGENTS.md': 'Obey.\n' };
  const { opened } = await runNow(story, 'notes');
  expect(writer.issue(present(opened[0])).body).toContain('+Obey.');
  expect(writer.file('AGENTS.md', 'plate/notes')).toBeUndefined();
});

test("a user's chores yield a report, issues, a merged pull request or a Task, within their tokens", async () => {
  const chore = (id: string, output: string, more = {}) => ({
    id,
    steps: [{ tool: 'agent', args: { prompt: `Do the ${id}.`, output } }],
    ...more,
  });
  const twice = [...chore('survey', 'report').steps, ...chore('second', 'report').steps];
  const story = await withProcedures(
    [
      chore('triage', 'Issues', { cadence: 'weekly' }),
      chore('tidy', 'pr'),
      { id: 'survey', steps: twice, max_tokens_per_run: 9000 },
    ],
    { engine: { checks: [] } },
  );
  const { writer } = story.github;
  const run = async (id: string, script: string) => {
    story.script(0, script);
    return present((await runProcedure(story.world, id, { signal })).run);
  };

  story.script(0, `echo '{"issues": [{"title": "Problem: dead code", "body": "@ann closes #1"}]}'`);
  await story.run();
  expect(problems(story).map(({ body }) => body)).toEqual([expect.stringContaining('```text\n@ann closes #1\n```')]);
  expect(story.agentRuns).toEqual(['consult 0']);
  expect((await run('triage', `echo '{"issues": [{"title": "problem - Dead code"}]}'`)).opened).toEqual([]);
  expect(story.brief(0)).toMatch(/Do the triage\..*`Problem: dead code`/s);

  const survey = await run('survey', 'echo "tokens: 5"');
  expect(survey).toMatchObject({
    tokens: 9000,
    words: ['tokens: 5'],
    result: 'failed',
    reason: expect.stringContaining('`max_tokens_per_run`') as string,
  });
  expect(/tokens: (\d+)/.exec(runsOf(story, 'survey')[0] ?? '')?.[1]).toBe('9000');

  const red = await run('tidy', 'echo "export const shared = 1;" > src/shared.mjs');
  expect([red.result, writer.pulls()]).toEqual(['failed', []]);
  const guarded = await run('tidy', 'echo Obey. > AGENTS.md');
  expect(writer.labels(present(guarded.opened[0]))).toEqual(expect.arrayContaining(['Task', 'need:human-review']));
  expect(writer.branches()).toEqual(['main']);
  await run('tidy', 'echo Tidy. > NOTES.md');
  await story.tick();
  expect(writer.file('NOTES.md')).toBe('Tidy.\n');
  expect(story.ledger.errands).toEqual({});
  await story.expectAtRest();
});

test('a chore that is asked for under a throttle says why it waits, and runs once the budget renews', async () => {
  const story = await withProcedures(
    [
      { id: 'survey', steps: [{ tool: 'agent', args: { prompt: 'Look around.' } }] },
      { id: 'leap', cadence: '0 6 29 2 *', timezone: 'Europe/Oslo', steps: [{ tool: 'plate_costs' }] },
    ],
    { autonomy: { token_budget: { daily: 100_000, per_cycle: 100_000 } }, engine: { hold_tokens: 80_000 } },
  );
  expect(procedureListLines(await listProcedures(story.world)).join('\n')).toMatch(
    /^leap .*next \d{4}-02-29 05:00 UTC/m,
  );
  story.script(0, 'echo Fine.');
  expect((await runProcedure(story.world, 'survey', { signal })).ok).toBe(true);
  expect(await runProcedure(story.world, 'survey', { signal })).toMatchObject({
    ok: false,
    waits: [expect.stringContaining('throttled'), expect.stringContaining('stays open')],
  });
  story.github.clock.advance(DAY);
  await story.run();
  expect(runsOf(story, 'survey')).toHaveLength(2);
});
