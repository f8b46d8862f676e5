import { isUnanswered } from '../../core/babysit/consent.js';
import { isActionable, type Remark } from '../../core/babysit/feedback.js';
import { isOffLimits } from '../../core/babysit/paths.js';
import { type Babysat, unrecorded } from '../../core/babysit/record.js';
import { suggests } from '../../core/babysit/suggestions.js';
import type { Tolerance } from '../../core/risk/levels.js';
import { MATRIX } from '../../core/risk/matrix.js';
import { count } from '../../core/text.js';
import { briefable, type Left } from '../../report/babysit.js';
import type { Context } from '../tool.js';
import type { Visit } from './visit.js';

/** A reviewing bot may answer each of our commits with new suggestions. */
const MOST_COMMITS = 10;

export function openRemarks({ snapshot }: Context, { remarks, record }: Visit): Remark[] {
  const scope = snapshot.config.autonomy.pr_review_scope;
  return remarks.filter((remark) => isActionable(remark, scope) && !record.done.includes(remark.key));
}

function isBarred({ snapshot }: Context, { path }: Remark, most: Tolerance): boolean {
  return path !== undefined && isOffLimits(path, snapshot.config.engine, most);
}

/** The suggestions to try. Nothing tests them, so at every tolerance they may touch only what is of low risk. */
export function offered(context: Context, visit: Visit): Remark[] {
  if (visit.record.commits >= MOST_COMMITS) return [];
  return openRemarks(context, visit).filter((remark) => suggests(remark) && !isBarred(context, remark, 'low'));
}

/** What the agent would be shown. Nothing, where suggestions are all there is: applying those costs no tokens. */
export function forAgent(context: Context, visit: Visit): Remark[] {
  const { pull, record } = visit;
  const { babysitting, delegation } = MATRIX[context.tolerance];
  const capped = record.repairs >= context.snapshot.config.engine.max_attempts;
  if (babysitting !== 'repairs' || capped || unrecorded(pull, record).length > 0) return [];
  const fresh = openRemarks(context, visit).filter(
    (remark) =>
      !isBarred(context, remark, delegation) && !record.tried.includes(remark.key) && isUnanswered(pull, remark),
  );
  return fresh.every(suggests) ? [] : briefable(fresh);
}

function whyLeft(context: Context, record: Babysat, remark: Remark): string | undefined {
  const most = context.snapshot.config.engine.max_attempts;
  if (suggests(remark) && isBarred(context, remark, 'low')) return 'only a person may change that file';
  if (record.tried.includes(remark.key))
    return `the agent did not settle it; ${remark.path ? 'reply to it' : 'request changes again'} for another try`;
  if (suggests(remark))
    return record.commits >= MOST_COMMITS ? `this pull request has had its ${MOST_COMMITS} commits` : undefined;
  return record.repairs >= most ? `this pull request has had its ${count(most, 'repair')}` : undefined;
}

/** What stays open, where we have something to say about it. */
export function leftOpen(context: Context, visit: Visit, unsafe: readonly Left[]): Left[] {
  return openRemarks(context, visit).flatMap((remark) => {
    const why = unsafe.find((one) => one.remark === remark)?.why ?? whyLeft(context, visit.record, remark);
    return why ? { remark, why } : [];
  });
}
