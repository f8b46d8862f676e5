import type { Snapshot } from '../snapshot.js';
import type { Epic, Feature } from '../spec/tree.js';

type Roots = Pick<Snapshot, 'epics' | 'ledger'>;

/** The approved root that builds a Feature. Of several, the Feature's own approval comes first, then the oldest Epic's. */
export function rootOf({ epics, ledger }: Roots, feature: number): Epic | undefined {
  const approved = epics.filter(
    ({ number, state, features }) =>
      state === 'open' && ledger.epics[number]?.approval && features.some((one) => one.number === feature),
  );
  return approved.find(({ lone }) => lone) ?? approved[0];
}

/** The open Features that a root builds. No Feature is built by two, and none by a root that is not approved. */
export function featuresBuiltBy(roots: Roots, epic: Epic): Feature[] {
  return epic.features.filter(({ number, state }) => state === 'open' && rootOf(roots, number)?.number === epic.number);
}

/** The approved Epic that builds a lone Feature which has no approval of its own. */
export function coveringEpic(roots: Roots, { lone, number }: Epic): Epic | undefined {
  const root = lone && rootOf(roots, number);
  return root?.lone ? undefined : root;
}
