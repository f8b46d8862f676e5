import { NO_SHA } from '../../git/bare.js';
import { isAncestor } from '../../git/history.js';
import { nodeId } from '../../model/accounts.js';
import { timestamp } from '../../model/clock.js';
import type { Repository } from '../../model/repository.js';
import type { Activity } from '../../model/timeline.js';
import { REPO, route } from '../route.js';
import { userShape } from '../shapes/accounts.js';

function typeOf({ git }: Repository, { before, after }: Activity) {
  if (!before) return 'branch_creation';
  if (!after) return 'branch_deletion';
  return isAncestor(git, before, after) ? 'push' : 'force_push';
}

export const activityRoutes = [
  /** The newest first. Only the first page is served, and merges are shown as pushes. */
  route(`GET ${REPO}/activity`, 'contents:read', ({ world, repo, query: { ref, per_page: size = 30 } }) =>
    repo.activity
      .filter((one) => !ref || [ref, `refs/heads/${ref}`].includes(one.ref))
      .reverse()
      .slice(0, Math.min(size, 100))
      .map((one) => ({
        id: one.id,
        node_id: nodeId('PSH', one.id),
        before: one.before ?? NO_SHA,
        after: one.after ?? NO_SHA,
        ref: one.ref,
        timestamp: timestamp(one.at),
        activity_type: typeOf(repo, one),
        actor: userShape(world, one.actor),
      })),
  ),
];
