import { nameKey } from '../spec/scenarios.js';
import { digest } from '../text.js';
import { limitAfter, USUAL_PASSES } from './marker.js';
import type { Message } from './message.js';

/** Where a pass left the work, as the engine saw it. */
export interface State {
  tree: string;
  /** Why verification failed, if it did. `cause` is the same while it fails in the same way. */
  failure?: { text: string; cause: string };
}

/** What the rules remember from pass to pass. It is plain JSON, since the Stop hook keeps it in a file. */
export interface Tally {
  /** Further passes granted. */
  granted: number;
  /** Absent until the first marker. */
  limit?: number;
  /** Whether the pass now running was announced as the last. */
  last: boolean;
  /** Every state so far, the latest last. */
  states: string[];
  diagnoses: string[];
  /** Whether the pass now running was earned by a diagnosis alone. */
  onCredit: boolean;
  /** The cause of each failed claim to be done. */
  causes: string[];
}

export interface Continuation {
  number: number;
  limit: number;
  failure?: string;
  /** Whether this failure has come twice. */
  reassess: boolean;
}

/** `stalled` is a pass without progress; `repeated`, a third failure with one cause. */
export type End = 'done' | 'blocked' | 'limit' | 'stalled' | 'repeated';

export type Ruling = { end: End } | { next: Continuation; tally: Tally };

const FAILURES_ALLOWED = 2;

function keyOf({ tree, failure }: State): string {
  return digest([tree, !failure]);
}

export function startTally(start?: State): Tally {
  return { granted: 0, last: false, states: start ? [keyOf(start)] : [], diagnoses: [], onCredit: false, causes: [] };
}

/** Whether a pass earns another. `most` is the highest limit that the user allows. */
export function afterPass(tally: Tally, { marker, blocked, diagnosis }: Message, state: State, most: number): Ruling {
  const { failure } = state;
  if (blocked) return { end: 'blocked' };
  if (!marker && !failure) return { end: 'done' };

  // Red tests in work that is said to be unfinished are no failure yet.
  const cause = marker ? undefined : failure?.cause;
  const causes = cause ? [...tally.causes, cause] : tally.causes;
  const failures = causes.filter((other) => other === cause).length;
  if (failures > FAILURES_ALLOWED) return { end: 'repeated' };

  const key = keyOf(state);
  // A failed claim may stand still, since the count of causes bounds that. Going back to an earlier state is never progress.
  const earned = !tally.states.includes(key) || (!marker && key === tally.states.at(-1));
  const insight = diagnosis && digest(nameKey(diagnosis));
  if (!earned && (!insight || tally.diagnoses.includes(insight) || tally.onCredit)) return { end: 'stalled' };

  const set = marker ? limitAfter(tally.limit, marker, most) : tally.limit;
  const limit = set ?? Math.min(USUAL_PASSES, most);
  const number = tally.granted + 1;
  if (tally.last || number > limit) return { end: 'limit' };
  return {
    next: { number, limit, failure: failure?.text, reassess: failures === FAILURES_ALLOWED },
    tally: {
      granted: number,
      limit: set,
      last: number === limit,
      states: [...tally.states, key],
      diagnoses: insight ? [...tally.diagnoses, insight] : tally.diagnoses,
      onCredit: !earned,
      causes,
    },
  };
}

/** Completes "it stopped because …". */
export const WHY_ENDED: Record<Exclude<End, 'done' | 'blocked'>, string> = {
  limit: 'the agent had not finished by its last pass',
  stalled: 'a pass made no progress',
  repeated: 'it failed three times with one cause',
};
