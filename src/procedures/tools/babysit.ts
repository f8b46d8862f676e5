import type { Step } from '../../core/effects.js';
import { MATRIX } from '../../core/risk/matrix.js';
import { count, issueList, list } from '../../core/text.js';
import { askForRepair } from '../babysit/errands.js';
import { forAgent, openRemarks } from '../babysit/remarks.js';
import { tend } from '../babysit/tend.js';
import { PULLS_READ, readRounds } from '../babysit/visit.js';
import type { Tool } from '../tool.js';

/** Pull requests that one run writes to. */
const MOST_TENDED = 20;

export const babysit: Tool<{ act: boolean; max_repairs: number }> = {
  name: 'plate_pr_babysit_all',
  description:
    'Applies safe review suggestions on open pull requests. From `medium`, it also has the agent repair them.',
  // The matrix's `babysitting` column, not this, decides whether it goes beyond suggestions.
  risk: 'low',
  args: {
    type: 'object',
    additionalProperties: false,
    properties: {
      act: { type: 'boolean', default: false, description: 'Without it, feedback is only reported.' },
      max_repairs: {
        type: 'integer',
        minimum: 0,
        maximum: 10,
        default: 3,
        description: 'Pull requests that the agent repairs in one run.',
      },
    },
  },
  async run(context, { act, max_repairs: most }) {
    const { visits, spared } = await readRounds(context);
    const waiting = visits.flatMap((visit) => {
      const open = openRemarks(context, visit).length;
      return open > 0 ? `#${visit.pull.number} (${count(open, 'remark')})` : [];
    });
    const report = [
      waiting.length > 0 ? `Open feedback: ${list(waiting)}.` : 'No pull request has feedback to act on.',
      ...[...spared].map(([why, pulls]) => `Kept off ${issueList(pulls)}: ${why}.`),
      ...(context.repository.pulls.length > PULLS_READ
        ? [`Only the newest ${PULLS_READ} pull requests were read.`]
        : []),
    ];
    if (!act || MATRIX[context.tolerance].babysitting === 'none') return { report };

    const repairs = visits
      .filter((visit) => context.applies && forAgent(context, visit).length > 0)
      .sort((a, b) => Number(a.record.stalled ?? false) - Number(b.record.stalled ?? false))
      .slice(0, most)
      .map((visit) => ({ visit, ...askForRepair(context, visit, forAgent(context, visit)) }));
    if (repairs.some(({ answer }) => !answer)) return { report };

    const steps: Step[] = [];
    for (const visit of new Set([...repairs.map((repair) => repair.visit), ...visits])) {
      if (steps.length === MOST_TENDED) {
        report.push(`A run sees to ${MOST_TENDED} pull requests; the rest wait for the next.`);
        break;
      }
      const { remarks: asked = [], answer, started } = repairs.find((repair) => repair.visit === visit) ?? {};
      // The lack of an agent or of budget is no news for a pull request's readers.
      if (answer && 'reason' in answer && !started)
        report.push(`#${visit.pull.number} was not repaired: ${answer.reason}.`);
      const step = await tend(context, visit, answer && started ? { asked, answer } : undefined);
      if (step) steps.push(step);
    }
    return { report, steps };
  },
};
