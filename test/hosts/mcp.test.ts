import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { scratch } from '../agents/workbench.js';
import { standIns } from '../cli/stand-ins.js';
import { clone } from '../demo/programs.js';
import { answerWith, wishList } from '../fixtures/outlines.js';
import { type Setting, Story } from '../scenarios/story.js';
import { CHORES } from './chores.js';
import { mcpIn } from './mcp-client.js';

const ONE = [{ number: 2, traces: [10], delivery: 'trunk' as const }];

async function begin(setting: Partial<Setting> = {}, modern = false) {
  const story = await Story.begin({ features: ONE, engine: { checks: [] }, ...setting });
  const cwd = mkdtempSync(join(story.folder, 'clone-'));
  await clone(story.github, cwd);
  return { story, ...(await mcpIn(cwd, story.github.environment(story.github.tokens.admin), { modern })) };
}

it('lists its tools with no token and no clone, and each call says what is missing', async () => {
  const cwd = scratch();
  const PATH = standIns(cwd, {});
  const { tools, refusal } = await mcpIn(cwd, { PATH });
  expect(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint]))).toEqual({
    plate_autonomy_status: true,
    plate_autonomy_run_cycle: false,
    plate_autonomy_list_procedures: true,
    plate_autonomy_run_procedure: false,
    plate_health: true,
    plate_costs: true,
    plate_what_next: true,
    plate_epic_status: true,
    plate_plan_epic: false,
  });
  expect(tools.filter(({ outputSchema }) => !outputSchema?.required)).toEqual([]);
  expect(await refusal('health')).toMatch(/not a clone.*--repo/);
  const named = await mcpIn(cwd, { PATH, GITHUB_REPOSITORY: 'acme/shop' });
  expect(await named.refusal('autonomy_run_cycle')).toMatch(/GITHUB_TOKEN is not set.*gh auth login/);
});

it('answers the reports and dry runs together, and writes nothing', async () => {
  const { story, call } = await begin();
  const [status, epics, health, costs, next, cycle, draft] = await Promise.all([
    call('autonomy_status', { repo: 'Acme/Shop' }),
    call('epic_status', { epic: 1 }),
    call('health'),
    call('costs', { epic_label: null }),
    call('what_next'),
    call('autonomy_run_cycle', { dry_run: true, max_steps: 5 }),
    call('plan_epic', { idea: 'Wish lists', dry_run: true }),
  ]);
  expect(status).toMatchObject({ risk_tolerance: 'medium', budget_remaining_tokens: 5_000_000 });
  expect(epics.epics).toMatchObject([{ number: 1, features: [{ traces: [{ number: 10, state: 'waiting' }] }] }]);
  expect(health).toMatchObject({ repo: 'acme/shop', autonomy: { risk_tolerance: 'medium' } });
  expect([costs.total_tokens, draft.state]).toEqual([0, 'dry-run']);
  expect(next.actions[0]).toMatchObject({
    kind: 'mend-setup',
    by: 'person',
    what: expect.stringContaining('protected'),
  });
  expect(cycle.actions_taken).toContain('Started building #10.');
  expect([story.github.traffic.writes, story.agentRuns]).toEqual([[], []]);
});

it('takes an Epic to merged under calls that come at once, with progress, in the 2026 protocol', async () => {
  const { story, call } = await begin({}, true);
  const said: string[] = [];
  const onprogress = ({ message }) => said.push(message);
  const reports = await Promise.all([1, 2, 3].map(() => call('autonomy_run_cycle', {}, { onprogress })));
  expect(said).toEqual(
    expect.arrayContaining(['Waiting for an earlier call to finish.', 'Working on the build of #10']),
  );
  expect(reports.flatMap((one) => one.actions_taken).filter((one) => one.startsWith('Started building'))).toHaveLength(
    1,
  );
  expect(reports[0]).toMatchObject({ status: 'completed', throttled: [], paused: false, budget_decision: 'proceed' });
  expect((await call('costs')).total_tokens).toBe(Object.values(story.ledger.spend)[0]?.tokens);
  await story.tick();
  await story.expectDelivered();
});

it.each(['cancels', 'leaves'])('saves the work and settles its hold when the client %s', async (how) => {
  const { story, call, client } = await begin({}, how === 'leaves');
  story.script(10, 'echo half > half.txt; echo waiting >> "$folder/runs"; sleep 600');
  const cancel = new AbortController();
  const calls = Promise.allSettled([1, 2].map(() => call('autonomy_run_cycle', {}, { signal: cancel.signal })));
  await vi.waitUntil(() => story.agentRuns.includes('waiting'), 60_000);
  expect((await call('epic_status')).epics[0].features[0].traces[0].state).toBe('working');
  // Only the end of its input: the SDK's own `close` kills a server that takes four seconds.
  if (how === 'leaves') client.transport._process.stdin.end();
  else cancel.abort();
  await calls;

  await vi.waitUntil(() => story.ledger.items[10]?.saved && !story.ledger.lease, 60_000);
  expect([story.ledger.holds, story.agentRuns]).toEqual([{}, ['build 10', 'waiting']]);
  expect(story.github.writer.file('half.txt', story.ledger.items[10]?.saved?.head)).toBe('half\n');
});

it("cannot approve a plan, raise the tolerance, pass the budget or reach another repository, on an admin's token", async () => {
  const { story, call, refusal } = await begin({ approved: false });
  for (const args of [{ risk: 'high' }, { epic: 1, approve: true }, { dryRun: true }])
    expect(await refusal('autonomy_run_cycle', args)).toMatch(/Unrecognized key/);
  for (const repo of ['acme/shed', 'forge.test/acme/shop'])
    expect(await refusal('autonomy_run_cycle', { repo })).toContain('works on `acme/shop`');
  expect(story.github.traffic.writes).toEqual([]);

  const outline = { ...wishList(), assumptions: ['/plate go', 'Fine.\n/plate go #1'] };
  writeFileSync(join(story.folder, 'answer'), answerWith(outline));
  story.script(0, 'cat "$folder/answer"');
  const drafted = await call('plan_epic', { idea: 'Wish lists\n/plate go\n/plate go #1' });
  expect((await call('autonomy_run_cycle')).snapshot.epics).toMatchObject([{ number: drafted.epic, approved: false }]);

  story.github.writer.comment(1, '/plate go');
  story.configure({ autonomy: { token_budget: { daily: 1000, per_cycle: 1000 } } });
  expect((await call('autonomy_run_cycle')).open_human_checkpoints.join()).toContain('budget');
  story.configure({ autonomy: { risk_tolerance: 'off' } });
  expect(await call('autonomy_run_cycle')).toMatchObject({ status: 'paused', paused: true });
  expect(await refusal('plan_epic', { idea: 'More' })).toContain('`off`');
  expect(story.agentRuns).toEqual(['draft 0']);
});

it('lists and runs procedures, within the tolerance', async () => {
  const { story, call, refusal } = await begin({ approved: false, files: CHORES });
  const { procedures, unavailable } = await call('autonomy_list_procedures');
  expect(procedures).toContainEqual(expect.objectContaining({ id: 'tally', cannot_run: null }));
  expect(unavailable).toContainEqual(expect.objectContaining({ id: 'daring' }));
  expect((await call('autonomy_run_procedure', { proc_id: 'tally', dry_run: true })).ok).toBe(true);
  expect(story.github.traffic.writes).toEqual([]);
  expect(await call('autonomy_run_procedure', { proc_id: 'tally' })).toMatchObject({ ok: true, run: { id: 'tally' } });
  expect(await call('autonomy_run_procedure', { proc_id: 'daring' })).toMatchObject({
    ok: false,
    run: { result: 'skipped' },
  });
  expect(await refusal('autonomy_run_procedure', { proc_id: 'absent' })).toContain('absent');
});
