import { isThrottled } from '../budget/pressure.js';
import { type Effect, record } from '../effects.js';
import type { Tolerance } from '../risk/levels.js';
import { whyAbove } from '../risk/matrix.js';
import { epicsUnderWay, type Snapshot } from '../snapshot.js';
import { digest } from '../text.js';
import type { Action } from './action.js';

export interface Assigned extends Action {
  by: 'engine' | 'agent' | 'person';
  /** The open issue that tracks it. */
  issue?: number;
  /** Why an agent does not get it, where one could, as a clause. */
  kept?: string;
}

export interface Terms {
  tolerance: Tolerance;
  /** The issue that a finding became. */
  issueOf: (finding: string) => { issue: number; open: boolean } | undefined;
  /** The procedure run that is asking. What it has delegated itself is still its own to finish. */
  run?: string;
}

/** It starts with a letter, so that JSON keeps the record in order of age. */
export function markOf({ key }: Action): string {
  return `n${digest(key).slice(0, 7)}`;
}

export function delegated(action: Action, run: string): Effect {
  return record({ kind: 'history', change: 'delegate', key: markOf(action), run });
}

function whyKept(
  snapshot: Snapshot,
  action: Action,
  task: NonNullable<Action['task']>,
  terms: Terms,
): string | undefined {
  const { agent, delegate_to: hosted } = snapshot.config.engine;
  const filed = terms.issueOf(task.finding);
  const earlier = snapshot.ledger.history?.delegated?.[markOf(action)];
  if (earlier !== undefined && earlier !== terms.run) return 'it has been delegated once';
  if (filed?.open === false) return `#${filed.issue} was closed`;
  const above = whyAbove(terms.tolerance, 'delegation', task.risk);
  if (above) return above;
  if (!agent && !hosted) return 'no agent is set';
  // An answer and a trigger need a place, and a person gets to see the larger changes coming.
  if (!filed && (hosted ?? task.risk !== 'low')) return 'no audit has opened an issue for it';
  if (epicsUnderWay(snapshot).length > 0) return 'an Epic is under way';
  return isThrottled(snapshot) ? 'the budget is throttled' : undefined;
}

/** Who is to do each action. Only one with a `task` can go to an agent, so no Epic is started and no stub is built. */
export function assign(snapshot: Snapshot, actions: readonly Action[], terms: Terms): Assigned[] {
  return actions.map((action) => {
    const { task, kind } = action;
    if (!task) return { ...action, by: kind === 'advance-epic' || kind === 'run-procedure' ? 'engine' : 'person' };
    const kept = whyKept(snapshot, action, task, terms);
    const filed = terms.issueOf(task.finding);
    return { ...action, by: kept ? 'person' : 'agent', kept, issue: filed?.open ? filed.issue : undefined };
  });
}
