import { askPerson, type Wait } from '../effects.js';
import type { Snapshot } from '../snapshot.js';
import { count } from '../text.js';
import type { OpenPull } from './pull.js';

export function whyChangesAsked(issue: number, pull: OpenPull): Wait | undefined {
  return pull.reviews.some(({ approved }) => !approved)
    ? askPerson(
        issue,
        `a reviewer asked for changes to pull request #${pull.number}`,
        'Review it again and approve it, or dismiss the review.',
      )
    : undefined;
}

export function whyNotReviewed({ rules, config, target }: Snapshot, issue: number, pull: OpenPull): Wait | undefined {
  const asked = whyChangesAsked(issue, pull);
  if (asked) return asked;
  const needed = pull.base === target.name || config.engine.trace_reviews ? rules.approvals : 0;
  // In a native stack GitHub dismisses stale approvals itself, and keeps those that its own rebase leaves true.
  const lasting = !rules.dismissStale || pull.native?.trunk === target.name;
  const given = pull.reviews.filter(({ commit }) => lasting || commit === pull.head.oid).length;
  if (given >= needed && !pull.reviewRequired) return undefined;
  return askPerson(
    issue,
    `pull request #${pull.number} needs ${count(Math.max(1, needed - given), 'more approving review')}`,
    'Review and approve it.',
  );
}
