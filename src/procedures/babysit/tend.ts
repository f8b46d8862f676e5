import type { Remark } from '../../core/babysit/feedback.js';
import { type Babysat, type Pushed, unrecorded, withPushed } from '../../core/babysit/record.js';
import { type Effect, type Step, step } from '../../core/effects.js';
import { MATRIX } from '../../core/risk/matrix.js';
import type { Addition } from '../../core/upkeep/writes.js';
import type { Answer, Unanswered } from '../../core/work/errand.js';
import { babysitComment, type Left, pushedSentence } from '../../report/babysit.js';
import type { Context } from '../tool.js';
import { leftOpen, offered } from './remarks.js';
import { judgeRepair, type Repaired } from './repaired.js';
import { trySuggestions } from './suggested.js';
import type { Visit } from './visit.js';

interface Plan {
  record: Babysat;
  additions: Addition[];
  /** What those do, or what an earlier tick pushed and did not live to record. */
  pushes: Pushed[];
  unsafe: Left[];
}

function keysOf(remarks: readonly Remark[]): string[] {
  return remarks.map(({ key }) => key);
}

/** The push comes first and the comment last, so the comment never tells of what did not happen. */
function stepOf(context: Context, visit: Visit, { additions, pushes, unsafe, ...plan }: Plan): Step | undefined {
  const { pull, branch, remarks, shown } = visit;
  const { identity, now } = context.snapshot;
  const record = pushes.reduce((was, pushed) => withPushed(was, pushed, pushedSentence(pushed, remarks)), plan.record);
  const left = leftOpen(context, { ...visit, record }, unsafe);
  const text = babysitComment(record, left, identity);
  if (text === shown || (shown === undefined && record.history.length + left.length === 0)) return undefined;
  const effects: Effect[] = [];
  if (additions.length > 0)
    effects.push({ kind: 'addCommit', pull: pull.number, branch, head: pull.head, at: now, additions });
  const done = pushes.flatMap((pushed) => pushed.done);
  const threads = remarks.filter(({ key, path }) => path && done.includes(key)).map(({ id }) => id);
  if (threads.length > 0 && MATRIX[context.tolerance].babysitting === 'repairs')
    effects.push({ kind: 'resolveThreads', threads });
  effects.push({ kind: 'showBabysitting', pull: pull.number, text });
  const news = record.history.slice(visit.record.history.length).join(' ') || 'Noted what is left for a person.';
  return step(undefined, `Pull request #${pull.number}: ${news}`, ...effects);
}

function withFailure(
  record: Babysat,
  asked: readonly Remark[],
  { why, cause }: Extract<Repaired, { why: string }>,
): Babysat {
  const stalled = cause === 'unstarted';
  return {
    ...record,
    repairs: record.repairs + Number(!stalled),
    tried: [...record.tried, ...(cause === 'agent' ? keysOf(asked) : [])],
    stalled: stalled || undefined,
    history: stalled && record.stalled ? record.history : [...record.history, `No repair was pushed: ${why}.`],
  };
}

/** All that one run does on a pull request, with at most one push. `repair` is how the agent's errand for it ended. */
export async function tend(
  context: Context,
  visit: Visit,
  repair?: { asked: Remark[]; answer: Answer | Unanswered },
): Promise<Step | undefined> {
  const { pull } = visit;
  let { record } = visit;
  const begun = unrecorded(pull, record);
  if (begun.length > 0) return stepOf(context, visit, { record, additions: [], pushes: begun, unsafe: [] });
  const additions: Addition[] = [];
  let suggestions = offered(context, visit);
  if (repair) {
    const verdict = await judgeRepair(context, pull.head, repair.asked, repair.answer);
    if ('why' in verdict) record = withFailure(record, repair.asked, verdict);
    else {
      const done = keysOf(verdict.addressed);
      const tried = keysOf(repair.asked).filter((key) => !done.includes(key));
      additions.push({ pushed: { by: 'repair', done, tried }, change: { commit: verdict.commit } });
      record = { ...record, stalled: undefined };
      // In a file that the agent changed, a suggestion's lines are no longer where they were.
      suggestions = suggestions.filter(({ path = '' }) => !verdict.paths.includes(path));
    }
  }
  const { applied, files, left } = await trySuggestions(context.mirror, pull.head, suggestions);
  if (applied.length > 0)
    additions.push({ pushed: { by: 'suggestions', done: keysOf(applied), tried: [] }, change: { files } });
  return stepOf(context, visit, { record, additions, pushes: additions.map(({ pushed }) => pushed), unsafe: left });
}
