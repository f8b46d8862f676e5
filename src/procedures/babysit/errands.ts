import type { Remark } from '../../core/babysit/feedback.js';
import type { Answer, Unanswered } from '../../core/work/errand.js';
import { feedbackBrief } from '../../report/babysit.js';
import type { Context } from '../tool.js';
import type { Visit } from './visit.js';

export interface Asked {
  /** What the agent was shown, and is still open. */
  remarks: Remark[];
  /** Undefined while the agent is at work. */
  answer?: Answer | Unanswered;
  /** Whether a worker has had it. If not, there was no agent or no budget. */
  started: boolean;
}

/**
 * Asks for a pull request's next repair. The errand's key lists its remarks, and a later tick takes them from there:
 * one that arrives meanwhile neither buys a second errand nor counts as tried. The key does not name the head, so an
 * answer for an earlier one still counts against the cap.
 */
export function askForRepair(context: Context, { pull, branch, record }: Visit, open: readonly Remark[]): Asked {
  const { errands = {}, holds } = context.snapshot.ledger;
  const prefix = `pull-${pull.number}-${record.repairs}-`;
  const earlier = [...Object.keys(errands), ...Object.values(holds).flatMap(({ errand }) => errand?.key ?? [])]
    .filter((key) => key.includes(`/${context.procedure.id}/`))
    .map((key) => key.slice(key.lastIndexOf('/') + 1))
    .find((key) => key.startsWith(prefix));
  const key = earlier ?? prefix + open.map((remark) => remark.key).join('.');
  const remarks = open.filter((remark) => key.includes(remark.key));
  const answer = context.ask({
    key,
    kind: 'change',
    what: `the repair of pull request #${pull.number}`,
    brief: feedbackBrief(pull.number, pull.title, remarks),
    issue: pull.number,
    at: { name: branch, oid: pull.head },
  });
  return { remarks, answer, started: earlier !== undefined };
}
