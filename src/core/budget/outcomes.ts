import { type Effect, record, type Step, step } from '../effects.js';
import type { Entry } from '../ledger/entries.js';
import type { Counter } from '../ledger/history.js';
import type { Owner } from '../ledger/ledger.js';
import type { Snapshot } from '../snapshot.js';
import { after, DAY, type Instant } from '../time.js';
import { digest } from '../text.js';

/** Outcomes that exclude each other share their keys, so the first to be counted stands. */
const SUBJECTS = {
  merged: 'pull',
  mergedByHand: 'pull',
  procedureRuns: 'run',
  procedureFailures: 'run',
  gapsFound: 'found',
  gapsClosed: 'closed',
} satisfies Partial<Record<Counter, string>>;

type Outcome = keyof typeof SUBJECTS;

function keyOf(what: Outcome, subject: string | number): string {
  return digest([SUBJECTS[what], subject]).slice(0, 8);
}

/**
 * Counts an outcome once for its subject, such as a pull request's number. It goes before the write that it counts:
 * it is then committed first, a repeated step counts nothing more, and a refused step takes it back.
 */
export function counted({ now }: Pick<Snapshot, 'now'>, what: Outcome, subject: string | number): Effect {
  return record({ kind: 'history', change: 'count', what, at: now, key: keyOf(what, subject) });
}

/** Takes back what a refused step counted. */
export function uncounted({ effects }: Step): Entry[] {
  return effects.flatMap((effect) =>
    effect.kind === 'record' && effect.entry.kind === 'history' && effect.entry.change === 'count'
      ? { ...effect.entry, change: 'uncount' as const }
      : [],
  );
}

/** A tick that did something. One that starts afresh with the same deeds is the same cycle. */
export function cycleRun(owner: Owner, did: readonly string[], from: Instant, at: Instant): Entry {
  const job = owner.host === 'cli' ? undefined : `${owner.run}/${owner.attempt}`;
  return { kind: 'history', change: 'cycle', from, at, job, key: digest([owner, did]).slice(0, 8) };
}

/** Our pull requests that have merged, though the engine did not merge them. */
export function* countMergesByHand(snapshot: Snapshot): Generator<Step> {
  const { ledger, ended, now } = snapshot;
  const since = after(now, -DAY);
  const ours = new Set(Object.values(ledger.items).map(({ branch }) => branch));
  for (const { number, branch, mergedAt = '' } of ended) {
    if (mergedAt > since && ours.has(branch) && !ledger.history?.counted?.includes(keyOf('mergedByHand', number)))
      yield step(undefined, undefined, counted(snapshot, 'mergedByHand', number));
  }
}
