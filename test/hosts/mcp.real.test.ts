import { expect, it } from 'vitest';
import { plant, workbench } from '../agents/workbench.js';
import { Story } from '../scenarios/story.js';
import { CHORES } from './chores.js';
import { commandLine } from './programs.js';

/** Each tool, with its arguments and something that its answer must say. */
const CALLS: [string, object, string][] = [
  ['plate_autonomy_status', {}, '"budget_remaining_tokens":5000000'],
  ['plate_health', { repo: 'acme/shop' }, '"repo":"acme/shop"'],
  ['plate_epic_status', { epic: 1 }, '"title":"Step 10"'],
  ['plate_plan_epic', { idea: 'Wish lists', dry_run: true }, '"state":"dry-run"'],
  ['plate_autonomy_run_cycle', {}, 'Started building #10.'],
  ['plate_autonomy_list_procedures', {}, '"id":"tally"'],
  ['plate_autonomy_run_procedure', { proc_id: 'tally' }, '"ok":true'],
  ['plate_costs', {}, '"total_cost_usd"'],
  ['plate_what_next', {}, '"kind":"mend-setup"'],
];

it('is listed and called by Claude Code, which takes an Epic to merged', async () => {
  const story = await Story.begin({
    features: [{ number: 2, traces: [10], delivery: 'trunk' }],
    engine: { checks: [] },
    files: CHORES,
  });
  const { checkout, model, pass } = await workbench({ agent: 'claude', trustRepository: true }, ({ results }) => {
    const [name, input] = CALLS[results.length] ?? [];
    return name ? { call: { name: `mcp__plate__${name}`, input } } : { say: 'Done.' };
  });
  const [command, ...args] = [...commandLine('cli'), 'mcp'];
  const env = story.github.environment(story.github.tokens.writer);
  plant(checkout, { '.mcp.json': { mcpServers: { plate: { command, args, env } } } });

  expect((await pass('Drive the engine.', { signal: AbortSignal.timeout(300_000) })).failure).toBeNull();
  const { tools, results } = model.turns.at(-1)!;
  expect(tools.filter((name) => name.startsWith('mcp__')).sort()).toEqual(
    CALLS.map(([name]) => `mcp__plate__${name}`).sort(),
  );
  expect(results).toEqual(CALLS.map(([, , said]) => expect.stringContaining(said)));
  await story.tick();
  await story.expectDelivered();
});
