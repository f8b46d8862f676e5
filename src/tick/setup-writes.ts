import type { Label } from '../core/audits/labels.js';
import { absentOn } from '../github/client.js';
import type { World } from './world.js';
import { unlessDry } from './writer.js';

/** False if GitHub refused. These come before there is a ledger, and no tick rests on them, so they take no lease. */
async function attempt(world: World, write: () => Promise<boolean>): Promise<boolean> {
  const outcome = await unlessDry(world, () => write().catch(absentOn(403, 404, 422)));
  return !outcome || outcome.made === true;
}

export function createLabel(world: World, label: Label): Promise<boolean> {
  const { rest, here } = world.github;
  return attempt(world, () => rest.issues.createLabel({ ...here, ...label }).then(() => true));
}

/** GitHub's description of this route lacks the field, so the reply is checked. */
export function turnOnDiscussions(world: World): Promise<boolean> {
  const { rest, here } = world.github;
  return attempt(world, async () => (await rest.repos.update({ ...here, has_discussions: true })).data.has_discussions);
}
