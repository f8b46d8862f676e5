import { isUnanswered } from '../../core/babysit/consent.js';
import { isActionable, type Remark } from '../../core/babysit/feedback.js';
import { isOffLimits } from '../../core/babysit/paths.js';
import { type Babysat, isRecorded, type Pushed, pushedIn, withPushed } from '../../core/babysit/record.js';
import { suggests } from '../../core/babysit/suggestions.js';
import { type Effect, type Step, step } from '../../core/effects.js';
import type { Tolerance } from '../../core/risk/levels.js';
import { MATRIX } from '../../core/risk/matrix.js';
import { count } from '../../core/text.js';
import type { UpkeepWrite } from '../../core/upkeep/writes.js';
import type { Answer, Unanswered } from '../../core/work/errand.js';
import { babysitComment, briefable, type Left, pushedSentence } from '../../report/babysit.js';
import type { Context } from '../tool.js';
import { judgeRepair } from './repaired.js';
import { trySuggestions } from './suggested.js';
import type { Visit } from './visit.js';

/** A reviewing bot may answer each of our commits with new suggestions. */
const MOST_COMMITS = 10;

type Change = Extract<UpkeepWrite, { kind: 'addCommit' }>['change'];

export function openRemarks({ snapshot }: Context, { remarks, record }: Visit): Remark[] {
  const scope = snapshot.config.autonomy.pr_review_scope;
  return remarks.filter((remark) => isActionable(remark, scope) && !record.done.includes(remark.key));
}

/** Nothing tests a suggestion, so at every tolerance it may touch only what is of low risk. */
function isBarred({ snapshot }: Context, { path }: Remark, most: Tolerance = 'low'): boolean {
  return path !== undefined && isOffLimits(path, snapshot.config.engine, most);
}

function unrecorded({ pull, record }: Visit): Pushed | undefined {
  const last = pull.commits.flatMap(({ message }) => pushedIn(pull.number, message) ?? []).at(-1);
  return last && !isRecorded(record, last) ? last : undefined;
}

/** What the agent would be shown. Nothing, where suggestions are all there is: applying those costs no tokens. */
export function forAgent(context: Context, visit: Visit): Remark[] {
  const { pull, record } = visit;
  const capped = record.repairs >= context.snapshot.config.engine.max_attempts;
  if (MATRIX[context.tolerance].babysitting !== 'repairs' || capped || unrecorded(visit)) return [];
  const fresh = openRemarks(context, visit).filter(
    (remark) =>
      !isBarred(context, remark, MATRIX[context.tolerance].delegation) &&
      !record.tried.includes(remark.key) &&
      isUnanswered(pull, remark),
  );
  return fresh.every(suggests) ? [] : briefable(fresh);
}

/** What stays open once `record` is so, where we have something to say about it. */
function leftOpen(context: Context, visit: Visit, record: Babysat, unsafe: readonly Left[]): Left[] {
  const most = context.snapshot.config.engine.max_attempts;
  return openRemarks(context, { ...visit, record }).flatMap((remark) => {
    const suggestion = suggests(remark);
    const why =
      (suggestion && isBarred(context, remark) ? 'only a person may change that file' : undefined) ??
      unsafe.find((one) => one.remark === remark)?.why ??
      (record.tried.includes(remark.key) ? 'the agent did not settle it; reply to it for another try' : undefined) ??
      ((suggestion ? record.commits >= MOST_COMMITS : record.repairs >= most)
        ? `this pull request has had its ${suggestion ? count(MOST_COMMITS, 'commit') : count(most, 'repair')}`
        : undefined);
    return why ? { remark, why } : [];
  });
}

/** The push comes first and the comment last, so the comment never tells of what did not happen. */
function stepOf(
  context: Context,
  visit: Visit,
  was: Babysat,
  unsafe: readonly Left[],
  push?: { pushed: Pushed; change?: Change },
): Step | undefined {
  const { pull, branch, remarks, shown } = visit;
  const { identity, now } = context.snapshot;
  const sentence = push && pushedSentence(push.pushed, remarks);
  const record = push && sentence ? withPushed(was, push.pushed, sentence) : was;
  const left = leftOpen(context, visit, record, unsafe);
  const text = babysitComment(record, left, identity);
  if (text === shown || (shown === undefined && record.history.length + left.length === 0)) return undefined;
  const effects: Effect[] = [];
  if (push?.change) {
    const { pushed, change } = push;
    effects.push({ kind: 'addCommit', pull: pull.number, branch, head: pull.head, at: now, pushed, change });
  }
  const threads = remarks.filter(({ key, path }) => path && push?.pushed.done.includes(key)).map(({ id }) => id);
  if (threads.length > 0 && MATRIX[context.tolerance].babysitting === 'repairs')
    effects.push({ kind: 'resolveThreads', threads });
  effects.push({ kind: 'showBabysitting', pull: pull.number, text });
  const news =
    sentence ?? (was.history === visit.record.history ? 'Noted what is left for a person.' : was.history.at(-1));
  return step(undefined, `Pull request #${pull.number}: ${news ?? ''}`, ...effects);
}

/** All that one run does on a pull request: at most one commit. `repair` is how the agent's errand for it ended. */
export async function tend(
  context: Context,
  visit: Visit,
  repair?: { asked: Remark[]; answer: Answer | Unanswered },
): Promise<Step | undefined> {
  const { head } = visit.pull;
  const keysOf = (remarks: readonly Remark[]): string[] => remarks.map(({ key }) => key);
  let { record } = visit;
  const begun = unrecorded(visit);
  if (begun) return stepOf(context, visit, record, [], { pushed: begun });
  if (repair) {
    const verdict = await judgeRepair(context, head, repair.asked, repair.answer);
    if ('commit' in verdict) {
      const done = keysOf(verdict.addressed);
      const pushed: Pushed = { by: 'repair', done, tried: keysOf(repair.asked).filter((key) => !done.includes(key)) };
      return stepOf(context, visit, { ...record, stalled: undefined }, [], {
        pushed,
        change: { commit: verdict.commit },
      });
    }
    const stalled = verdict.cause === 'unstarted';
    const sentence = `No repair was pushed: ${verdict.why}.`;
    record = {
      ...record,
      repairs: record.repairs + Number(!stalled),
      tried: [...record.tried, ...(verdict.cause === 'agent' ? keysOf(repair.asked) : [])],
      stalled: stalled || undefined,
      history: stalled && record.stalled ? record.history : [...record.history, sentence],
    };
  }
  const offered = openRemarks(context, visit).filter((remark) => suggests(remark) && !isBarred(context, remark));
  const { applied, files, left } = await trySuggestions(
    context.mirror,
    head,
    record.commits < MOST_COMMITS ? offered : [],
  );
  const pushed: Pushed = { by: 'suggestions', done: keysOf(applied), tried: [] };
  return stepOf(context, visit, record, left, applied.length > 0 ? { pushed, change: { files } } : undefined);
}
