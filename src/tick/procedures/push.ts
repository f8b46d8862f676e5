import type { ProcedureWrite } from '../../core/procedures/writes.js';
import type { Snapshot } from '../../core/snapshot.js';
import { absentOn } from '../../github/client.js';
import { dropKept } from '../../store/kept.js';
import { signCommits } from '../signing.js';
import type { World } from '../world.js';

type Push = Extract<ProcedureWrite, { kind: 'pushProposal' }>;

/** Holds commits while GitHub signs them. */
const SIGNING = 'refs/plate/signing/';

async function signed(world: World, { commit, base, expected }: Push): Promise<string> {
  const { github, mirror } = world;
  await mirror.push({ ref: `${SIGNING}${commit}`, commit, expected: null });
  const sha = await signCommits(world, commit, expected ? [base, expected] : [base]);
  // 422 says that the ref exists.
  await github.rest.git.createRef({ ...github.here, ref: `${SIGNING}${sha}`, sha }).catch(absentOn(422));
  await mirror.fetch(sha);
  return sha;
}

/** Moves a proposal's branch, and gives its new head. */
export async function pushProposal(world: World, { rules }: Snapshot, write: Push): Promise<string> {
  const commit = rules.signatures ? await signed(world, write) : write.commit;
  await world.mirror.push({ ref: `refs/heads/${write.branch}`, commit, expected: write.expected });
  if (rules.signatures) await dropKept(world.mirror, [SIGNING]);
  return commit;
}
