import { claimedIn, type Remark } from '../../core/babysit/feedback.js';
import { isOffLimits } from '../../core/babysit/paths.js';
import { MATRIX } from '../../core/risk/matrix.js';
import { list, quote } from '../../core/text.js';
import type { Answer, Unanswered } from '../../core/work/errand.js';
import { changesLines } from '../../git/edits.js';
import type { Context } from '../tool.js';

export type Repaired =
  | { commit: string; paths: string[]; addressed: Remark[] }
  /** `cause` says whose fault it was: only after the agent's own is a remark not shown to it again. */
  | { why: string; cause: 'agent' | 'moved' | 'unstarted' };

/**
 * An agent's word resolves nothing by itself: the file that a remark is on must have changed too. Where the agent
 * names no remarks, the very lines must have.
 */
async function addressedBy(
  { mirror }: Context,
  message: string,
  { base, paths }: NonNullable<Answer['change']>,
  commit: string,
  remarks: readonly Remark[],
): Promise<Remark[]> {
  const claimed = claimedIn(message);
  if (claimed) return remarks.filter(({ key, path }) => claimed.includes(key) && (!path || paths.includes(path)));
  await mirror.fetch(commit);
  const addressed: Remark[] = [];
  for (const remark of remarks)
    if (remark.path && remark.lines && (await changesLines(mirror, [base, commit], remark.path, remark.lines)))
      addressed.push(remark);
  return addressed;
}

/** Whether an agent's answer may be pushed onto `head`, and what it then addresses. */
export async function judgeRepair(
  context: Context,
  head: string,
  remarks: readonly Remark[],
  answer: Answer | Unanswered,
): Promise<Repaired> {
  if ('reason' in answer) return { why: answer.reason, cause: answer.usage.tokens > 0 ? 'agent' : 'unstarted' };
  const { change, message } = answer;
  const refuse = (why: string): Repaired => ({ why, cause: 'agent' });
  if (!change) return refuse(`the agent changed nothing, and said ${quote(message, 300)}`);
  if (change.base !== head) return { why: 'the branch moved while the agent worked', cause: 'moved' };
  if (remarks.length === 0)
    return { why: 'its remarks were resolved or changed while the agent worked', cause: 'moved' };
  const touched = change.paths.filter((path) =>
    isOffLimits(path, context.snapshot.config.engine, MATRIX[context.tolerance].delegation),
  );
  if (!change.commit || touched.length > 0)
    return refuse(`it changes what only a person may (${list(touched.map((path) => quote(path, 60)))})`);
  if (change.shortfall !== undefined) return refuse(change.shortfall);
  if (claimedIn(message)?.length === 0) return refuse('the agent says that its change addresses no remark');
  return {
    commit: change.commit,
    paths: change.paths,
    addressed: await addressedBy(context, message, change, change.commit, remarks),
  };
}
