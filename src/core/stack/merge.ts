import { counted } from '../budget/outcomes.js';
import { askPerson, type Effect, type Move, step, type Wait, waitFor } from '../effects.js';
import { notePull } from '../merging/records.js';
import type { Snapshot } from '../snapshot.js';
import { quote } from '../text.js';
import type { OpenPull } from './pull.js';

/** Tells the workflow that a merge in the engine's name was the queue's, so that no tick has gone on from it. */
const QUEUED = 'plate:queued';

/** Why a pull request that has been in the merge queue is left alone, if it is. */
export function whileQueued({ ledger }: Snapshot, issue: number, pull: OpenPull): Wait | undefined {
  const here = `pull request #${pull.number}`;
  if (pull.queue === 'entered') return waitFor('event', issue, `${here} is in the merge queue`);
  if (!pull.queue || pull.mergeState === 'conflicting' || ledger.items[issue]?.queued !== pull.head.oid)
    return undefined;
  return askPerson(
    issue,
    `${here} left the merge queue without merging`,
    `Its timeline says why; the required checks must also run on \`merge_group\`. Push a fix, or comment \`/plate retry #${issue}\` to queue it again.`,
  );
}

/** Merges a pull request that has passed every gate of ours, or hands it to the merge queue. */
export function merge({ rules, identity, now }: Snapshot, issue: number, pull: OpenPull): Move {
  const here = `pull request #${pull.number}`;
  const base = quote(pull.base);
  if (pull.mergeState === 'unknown')
    return waitFor('soon', issue, `GitHub has not yet worked out whether ${here} can merge`);
  if (pull.mergeState !== 'ready')
    return {
      ...askPerson(issue, `a rule of ${base} blocks ${here}`, 'Meet the rule that its merge box names.'),
      doubtful: true,
    };
  // Merging it would merge all beneath it, and none of those has passed our gates.
  if (pull.native && pull.native.trunk !== pull.base)
    return askPerson(
      issue,
      `${here} is stacked on pull requests that are not the engine's`,
      'Unstack it, or merge it by hand.',
    );
  if (pull.queue && identity === 'github-actions[bot]' && rules.checks.length > 0) {
    return askPerson(
      issue,
      `${base} has a merge queue, and GitHub runs no checks for what GITHUB_TOKEN adds to it`,
      `Add ${here} to the queue, or give the workflow a GitHub App or a personal token.`,
    );
  }
  // A queue has its own method, and fails a request that names one.
  const method = pull.queue ? undefined : rules.mergeMethod;
  const subject = issue === pull.number ? here : `${here} for #${issue}`;
  const says = pull.queue ? `Queued ${subject} to merge into ${base}.` : `Merged ${subject} into ${base}.`;
  // Recorded first, so that the engine knows its own entry even if this tick dies.
  const entering = pull.queue ? [notePull(pull.number, { queued: pull.head.oid })] : [];
  const unmarked = pull.queue && pull.author === identity && !pull.labels.includes(QUEUED);
  const mark: Effect[] = unmarked ? [{ kind: 'label', issue: pull.number, add: [QUEUED], remove: [] }] : [];
  return {
    ...step(issue, says, ...mark, counted({ now }, 'merged', pull.number), ...entering, {
      kind: 'merge',
      issue,
      pull: pull.number,
      head: pull.head.oid,
      method,
    }),
    lands: pull.base,
  };
}
