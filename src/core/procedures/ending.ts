import type { Effect } from '../effects.js';
import { type Ledger, total, type Usage } from '../ledger/ledger.js';
import type { Risk } from '../risk/levels.js';
import type { Snapshot } from '../snapshot.js';
import { oneLine } from '../text.js';
import { after, dayOf, type Instant, MINUTE } from '../time.js';
import { forgetErrands } from '../work/errand.js';
import type { Procedure } from './catalog.js';
import { type CurrentRun, errandsOf, type LastRun, noteProcedure, recordOf } from './record.js';
import { basisOf, slotOver } from './schedule.js';

export const NEW_ISSUES = { run: 10, day: 15 };
const TRIES = 3;
const RETRY = 15 * MINUTE;
const REASON = 400;

/** A run that has ended. */
export interface RunReport extends Usage, Pick<LastRun, 'result' | 'reason'> {
  id: string;
  key: string;
  cadence: string;
  risk: Risk;
  started: Instant;
  ended: Instant;
  /** Sentences, with other people's text quoted. */
  lines: string[];
  /** What agents said, which is untrusted text. */
  words: string[];
  /** The issues that it opened. */
  opened: number[];
  /** The name of its log, if its file has `log_to`. */
  log?: string;
  /** Where that log is on this machine. */
  kept?: { folder: string; file: string };
}

export type Verdict = Pick<RunReport, 'result' | 'reason' | 'risk' | 'lines' | 'words'> & {
  memos?: Record<string, string>;
};

export function neverBegan({ result }: Pick<LastRun, 'result'>): boolean {
  return result === 'skipped' || result === 'broken';
}

/** How many more issues a run may open. Scheduled runs also share a daily cap, so that a first night is no flood. */
export function roomForIssues(ledger: Ledger, { asked, opened }: CurrentRun, now: Instant): number {
  const today = Object.values(ledger.procedures ?? {}).reduce(
    (sum, one) => sum + (one.opened?.day === dayOf(now) ? one.opened.count : 0),
    0,
  );
  return Math.min(NEW_ISSUES.run, asked ? Infinity : NEW_ISSUES.day - today) - opened.length;
}

/** Sets a failed run up for another try, if it has one left. Whoever asked for a run hears of its failure at once. */
export function retry(
  { now }: Snapshot,
  id: string,
  run: CurrentRun,
  reason: string,
  brief: boolean,
): Effect | undefined {
  const tries = (run.failed?.tries ?? 0) + 1;
  if (tries >= TRIES || (run.asked && !brief)) return undefined;
  const failed = { tries, reason: oneLine(reason, REASON), until: after(now, brief ? 0 : tries * RETRY) };
  return noteProcedure(id, { current: { ...run, failed, waiting: undefined } });
}

export function reportOf(
  { ledger, now }: Snapshot,
  procedure: Procedure,
  run: CurrentRun,
  verdict: Verdict,
): RunReport {
  const { id, cadence, log_to: path } = procedure;
  const { result, reason, risk, lines, words } = verdict;
  const log =
    path && /(^|\/)\.?$/.test(path) ? `${path.replace(/\.$/, '')}${id}-${run.at.replace(/[-:]|\.\d+/g, '')}.md` : path;
  const usage = total(errandsOf(ledger, id, run).map(([, spent]) => spent));
  return {
    id,
    key: run.key,
    cadence: cadence.name,
    risk,
    result,
    reason,
    started: run.at,
    ended: now,
    ...usage,
    lines,
    words,
    opened: run.opened,
    log,
  };
}

/** Ends a run and its slot in one change to the ledger. */
export function endRun(
  snapshot: Snapshot,
  procedure: Procedure,
  run: CurrentRun,
  report: RunReport,
  memos?: Record<string, string>,
): Effect[] {
  const { ledger, now } = snapshot;
  const { id } = procedure;
  const was = recordOf(ledger, id);
  const errands = errandsOf(ledger, id, run).map(([key]) => key);
  const { result, reason, tokens, usd } = report;
  // A skip leaves its slot open to a changed file or tolerance, unless a real run has already had that slot.
  const slot = slotOver(snapshot, procedure, errands.length > 0 ? run.at : now);
  const open = neverBegan(report) && (slot !== was.slot || was.last?.basis !== undefined);
  const last = {
    at: now,
    result,
    reason: reason && oneLine(reason, REASON),
    tokens,
    usd,
    basis: open ? basisOf(snapshot, procedure) : undefined,
  };
  const count = (was.opened?.day === dayOf(now) ? was.opened.count : 0) + run.opened.length;
  const opened = run.asked || run.opened.length === 0 ? was.opened : { day: dayOf(now), count };
  return [
    noteProcedure(id, { slot, current: undefined, last, opened, memos: memos ?? was.memos }),
    ...forgetErrands(errands),
  ];
}
