import type { Step } from '../../core/effects.js';
import { MATRIX } from '../../core/risk/matrix.js';
import { count, issueList } from '../../core/text.js';
import { feedbackBrief } from '../../report/babysit.js';
import { forAgent, openRemarks, tend } from '../babysit/tend.js';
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
      waiting.length > 0 ? `Open feedback: ${waiting.join(', ')}.` : 'No pull request has feedback to act on.',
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
      .map((visit) => {
        const { number, title, head } = visit.pull;
        const asked = forAgent(context, visit);
        // The key does not name the head, so an answer for an earlier one is still counted against the cap.
        const answer = context.ask({
          key: `pull-${number}`,
          kind: 'change',
          what: `the repair of pull request #${number}`,
          brief: feedbackBrief(number, title, asked),
          issue: number,
          at: { name: visit.branch, oid: head },
        });
        return { visit, repair: answer && { asked, answer } };
      });
    if (repairs.some(({ repair }) => !repair)) return { report };

    const others = visits.filter((visit) => !repairs.some((one) => one.visit === visit));
    const steps: Step[] = [];
    for (const { visit, repair } of [...repairs, ...others.map((other) => ({ visit: other, repair: undefined }))]) {
      if (steps.length === MOST_TENDED)
        return {
          report: [...report, `A run sees to ${MOST_TENDED} pull requests; the rest wait for the next.`],
          steps,
        };
      const step = await tend(context, visit, repair);
      if (step) steps.push(step);
    }
    return { report, steps };
  },
};
