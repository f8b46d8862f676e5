import { remembered } from '../remember.js';
import type { Snapshot } from '../snapshot.js';
import { overlap } from '../spec/areas.js';
import { type Epic, locate } from '../spec/tree.js';
import { blockersOf, featuresBehind } from './blockers.js';
import { hasStarted } from './gates.js';
import { subPhases } from './order.js';

/**
 * The work that waits for each Feature: the sub-phases along the longest chain of Features that it blocks.
 * A Feature that blocks none has no entry.
 */
export const workBehind = remembered((epics: readonly Epic[]): ReadonlyMap<number, number> => {
  const standsFor = featuresBehind(epics);
  const open = epics.flatMap((epic) =>
    epic.features
      .filter(({ state }) => state === 'open')
      .map((feature) => ({
        number: feature.number,
        length: subPhases(feature).length,
        blockers: blockersOf(epic, feature).flatMap(({ number = 0 }) => [...(standsFor.get(number) ?? [])]),
      })),
  );
  const blocked = open.filter(({ blockers }) => blockers.length > 0);
  const work = new Map<number, number>();
  // No chain is longer than this, unless it is a cycle.
  for (let pass = 0, grew = true; grew && pass < blocked.length; pass++) {
    grew = false;
    for (const { number, length, blockers } of blocked.toReversed()) {
      const chain = length + (work.get(number) ?? 0);
      for (const blocker of blockers.filter((one) => (work.get(one) ?? 0) < chain)) {
        work.set(blocker, chain);
        grew = true;
      }
    }
  }
  return work;
});

/** The same for a Feature under way, which also holds up those that wait for its files. They run one after another. */
export function workHeldUp(snapshot: Snapshot, issue: number): number {
  const { epics } = snapshot;
  const own = locate(epics, issue)?.feature;
  if (!own) return 0;
  const behind = (number: number): number => workBehind(epics).get(number) ?? 0;
  const rivals = epics
    .flatMap(({ features }) => features)
    .filter((one) => one.state === 'open' && overlap(one.areas, own.areas) && !hasStarted(snapshot, one));
  const inLine = rivals.reduce((sum, one) => sum + subPhases(one).length, 0);
  return Math.max(behind(own.number), ...rivals.map(({ number }) => inLine + behind(number)));
}
