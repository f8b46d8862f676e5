import { openStubs, type Stub, STUBS, stubsOf } from '../../core/draft/stubs.js';
import { filedAs } from '../../core/procedures/findings.js';
import { MATRIX } from '../../core/risk/matrix.js';
import { count } from '../../core/text.js';
import { unasked } from '../asked.js';
import { goalsGaps, goalsPage } from '../checks/goals.js';
import type { Inspection } from '../inspection.js';
import type { Context, Tool } from '../tool.js';

/** Every stub that the Goals page and its audit call for, opened or not. A gap that has had a Question needs none. */
export async function readStubs(inspection: Inspection, filed: Context['filed']): Promise<Stub[]> {
  const goals = await goalsPage(inspection);
  if (!goals) return [];
  const gaps = await goalsGaps(inspection, goals);
  const findings = gaps.length > 0 ? await filed() : [];
  const unfiled = gaps.filter(({ key }) => !filedAs(findings, key));
  return stubsOf(goals, await unasked(inspection, unfiled));
}

export const planEpic: Tool<{ max_stubs: number }> = {
  name: 'plate_plan_epic',
  aliases: ['plan_epic'],
  description: 'At `high`, opens `need:refinement` stubs from the Goals page and its audit, once each.',
  // The matrix's `planning` column is the stricter gate.
  risk: 'low',
  audit: true,
  args: {
    type: 'object',
    properties: { max_stubs: { type: 'integer', minimum: 1, maximum: 20, default: STUBS.atOnce } },
  },
  async run(context, { max_stubs: most }) {
    if (MATRIX[context.tolerance].planning !== 'stubs') return { report: ['Stubs are opened only at `high`.'] };
    const steps = openStubs(context.snapshot.ledger, await readStubs(context, context.filed), most);
    return { report: [`The Goals call for ${count(steps.length, 'new stub')}.`], steps };
  },
};
