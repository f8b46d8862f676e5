import { COSTS_FILE, leftOutLine, writeCostLog } from '../../core/costs/cost-log.js';
import { count } from '../../core/text.js';
import { costLines, costSummary, isSpent } from '../../report/costs.js';
import { paragraphs } from '../../report/fit.js';
import { bullets } from '../../report/waits.js';
import { readCosts } from '../costs.js';
import type { Tool } from '../tool.js';

export const costs: Tool<{ epic_label: string | null }> = {
  name: 'plate_costs',
  description: "Reports spend by Epic and procedure, with PLATE's USAGE REPORTs.",
  risk: 'low',
  args: {
    type: 'object',
    additionalProperties: false,
    properties: {
      epic_label: { type: ['string', 'null'], default: null, description: 'Only this Epic, by its label or number.' },
    },
  },
  run: async (context, { epic_label: label }) => ({
    report: costLines((await readCosts(context, { epicLabel: label ?? undefined })).costs),
  }),
};

/** A formatter pads tables, which is no reason to propose them again. */
function withoutLayout(text: string = ''): string {
  return text.replace(/[\s-]+/g, '');
}

export const updateCostsMd: Tool<object> = {
  name: 'update_costs_md',
  description: `Proposes \`${COSTS_FILE}\` with the current totals and any new USAGE REPORTs.`,
  risk: 'low',
  args: { type: 'object', additionalProperties: false, properties: {} },
  async run(context) {
    const { costs: all, log, unlogged, leftOut, memo } = await readCosts(context, { memo: context.memo });
    if (!isSpent(all)) return { report: [`There is no spend to record in \`${COSTS_FILE}\`.`, ...all.notes], memo };
    const text = writeCostLog(log, paragraphs(costSummary(all), leftOutLine(leftOut)), unlogged);
    if (withoutLayout(text) === withoutLayout(log))
      return { report: [`\`${COSTS_FILE}\` is up to date.`, ...all.notes], memo };
    const news = `\`${COSTS_FILE}\` lacks the current totals${unlogged.length > 0 ? ` and ${count(unlogged.length, 'USAGE REPORT')}` : ''}.`;
    const proposal = {
      key: 'costs',
      title: 'Update the cost log',
      body: paragraphs(news, bullets(costLines(all))),
      base: context.snapshot.target.oid,
      change: { files: { [COSTS_FILE]: text } },
    };
    return { report: [news, ...costLines(all).slice(0, 1), ...all.notes], proposals: [proposal], memo };
  },
};
