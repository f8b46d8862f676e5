import * as z from 'zod';
import { COSTS, CYCLE, DRAFT, EPICS, HEALTH, NEXT, PROCEDURE_RUN, PROCEDURES, STATUS } from './outputs.js';
import { type Tool, tool } from './tool.js';

const dryRun = z.boolean().optional().describe('Say what would happen, and write and spend nothing.');
const positive = z.int().min(1).max(999_999_999);

/** None takes a tolerance, a budget or an approval: those come from `.plate` and from people. */
export const TOOLS: readonly Tool[] = [
  tool({
    name: 'plate_autonomy_status',
    title: 'Autonomy status',
    description:
      'The risk tolerance, the budget left, the Epics under way, what waits and why, and what the next cycle would do.',
    effect: 'reads',
    input: {},
    output: STATUS,
    run: async ({ world }) => (await import('../../app/requests.js')).status(world),
  }),
  tool({
    name: 'plate_autonomy_run_cycle',
    title: 'Run one cycle',
    description:
      'Runs one cycle: starts approved work and due procedures within the budget, waits for them, and merges what is green and within the risk tolerance. It may take many minutes. Call it again while more_ready is true.',
    effect: 'changes',
    input: {
      dry_run: dryRun,
      max_steps: positive.nullish().describe('The most things to do. Work that ends is settled all the same.'),
    },
    output: CYCLE,
    async run({ world, signal, doing }, { max_steps: maxSteps }) {
      const [{ runCycles }, { cycleReport }] = await Promise.all([
        import('../../app/cycle.js'),
        import('../../report/cycle.js'),
      ]);
      return cycleReport(await runCycles(world, {}, { maxCycles: 1, maxSteps: maxSteps ?? undefined, signal, doing }));
    },
  }),
  tool({
    name: 'plate_autonomy_list_procedures',
    title: 'List procedures',
    description:
      'The procedures that may run at the present risk tolerance, with their last and next runs. The others are listed apart, each with why.',
    effect: 'reads',
    input: {},
    output: PROCEDURES,
    async run({ world }) {
      const { procedures: all, broken } = await (await import('../../app/procedures.js')).listProcedures(world);
      return {
        procedures: all.filter((one) => !one.cannot_run),
        unavailable: all.filter((one) => one.cannot_run),
        broken,
      };
    },
  }),
  tool({
    name: 'plate_autonomy_run_procedure',
    title: 'Run a procedure',
    description:
      'Runs one procedure now, within the risk tolerance and the budget. It may open or close issues and pull requests.',
    effect: 'changes',
    input: { proc_id: z.string().describe('An id from plate_autonomy_list_procedures.'), dry_run: dryRun },
    output: PROCEDURE_RUN,
    run: async ({ world, signal }, { proc_id: id }) =>
      (await import('../../app/procedures.js')).runProcedure(world, id, { signal }),
  }),
  tool({
    name: 'plate_health',
    title: 'Repository health',
    description:
      'Checks labels, branch protection, .plate and the Goals page, gives a fix for each problem, and includes the autonomy status.',
    effect: 'reads',
    input: {},
    output: HEALTH,
    run: async ({ world }) => (await import('../../app/health.js')).health(world),
  }),
  tool({
    name: 'plate_epic_status',
    title: 'Epic status',
    description:
      'Where each Feature and Trace stands, with its pull request and why it waits: for every Epic that has been planned or approved, or for one by number.',
    effect: 'reads',
    input: { epic: positive.nullish().describe("An Epic's issue number.") },
    output: EPICS,
    run: async ({ world }, { epic }) => (await import('../../app/epic-status.js')).epicStatus(world, epic ?? undefined),
  }),
  tool({
    name: 'plate_costs',
    title: 'Costs',
    description: 'Tokens and dollars spent, by Epic and by procedure.',
    effect: 'reads',
    input: { epic_label: z.string().nullish().describe('Only the Epic with this label, such as "Epic: checkout".') },
    output: COSTS,
    run: async ({ world }, { epic_label: epicLabel }) =>
      (await import('../../app/costs.js')).costs(world, { epicLabel }),
  }),
  tool({
    name: 'plate_what_next',
    title: 'What next',
    description:
      'What is worth doing in this repository, the most pressing first, with how to do it and whether it falls to the engine, an agent or a person.',
    effect: 'reads',
    input: {},
    output: NEXT,
    run: async ({ world }) => (await import('../../app/what-next.js')).whatNext(world),
  }),
  tool({
    name: 'plate_plan_epic',
    title: 'Draft an Epic',
    description:
      "Has the engine's agent draft an Epic with its Features and Traces from an idea, files the issues and posts the plan. It spends from the budget. Nothing is built until a person approves the plan.",
    effect: 'adds',
    input: { idea: z.string().describe('What to build, in a sentence or more.'), dry_run: dryRun },
    output: DRAFT,
    run: async ({ world, signal }, { idea }) => (await import('../../app/draft.js')).draft(world, idea, { signal }),
  }),
];
