import { admit } from '../budget/admit.js';
import type { Wait, Want } from '../effects.js';
import { NO_USAGE, total } from '../ledger/ledger.js';
import type { Snapshot } from '../snapshot.js';
import { count } from '../text.js';
import { after, DAY } from '../time.js';
import { askFor, type Errand, type Progress, type Unanswered } from '../work/errand.js';
import type { Procedure } from './catalog.js';
import { type CurrentRun, errandsOf, errandsPrefix } from './record.js';

/** How long a run waits for the agent before it goes on without. Answers are kept for longer than this. */
const PATIENCE = 3 * DAY;
const MAX_ERRANDS = 12;

function unanswered(reason: string): Unanswered {
  return { is: 'unanswered', reason, usage: NO_USAGE };
}

function whyNotYet(snapshot: Snapshot, progress: Want | Wait): Wait | undefined {
  return progress.is === 'wait' ? progress : [...admit(snapshot, [progress])].find((move) => move.is === 'wait');
}

/**
 * Asks for one of a run's errands, within what `max_tokens_per_run` has left. Only a `patient` step waits for
 * something that takes a person or another day.
 */
export function askInRun(
  snapshot: Snapshot,
  procedure: Procedure,
  run: CurrentRun,
  errand: Errand,
  patient: boolean,
): Progress {
  const { id, max_tokens_per_run: cap } = procedure;
  const key = `${errandsPrefix(id, run)}${errand.key}`;
  const others = errandsOf(snapshot.ledger, id, run).filter(([other]) => other !== key);
  const maxTokens = cap === undefined ? undefined : cap - total(others.map(([, spent]) => spent)).tokens;
  const progress = askFor(snapshot, { ...errand, key, procedure: id, maxTokens });
  if (progress.is === 'answer') return progress;
  if (cap !== undefined && (maxTokens ?? 0) <= 0 && !snapshot.ledger.errands?.[key])
    return unanswered(`\`max_tokens_per_run\` allows ${count(cap, 'token')}, and none are left`);
  if (progress.is === 'unanswered') return progress;
  if (others.length >= MAX_ERRANDS) return unanswered(`one run asks the agent at most ${MAX_ERRANDS} times`);
  const wait = whyNotYet(snapshot, progress);
  if (!wait) return progress;
  const gives = after(run.at, PATIENCE) < snapshot.now || (!patient && (wait.until === 'person' || wait.throttled));
  return gives ? unanswered(wait.reason) : wait;
}
