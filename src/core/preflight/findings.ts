import { remembered } from '../remember.js';
import type { Epic, Feature } from '../spec/tree.js';
import { mismatches } from './codebase.js';
import { gaps } from './completeness.js';
import { contradictions } from './contradictions.js';
import { cycles, unresolved } from './dependencies.js';
import { type Finding, stillOpen } from './finding.js';
import { partition } from './partition.js';

/** A Feature's contradictions and faults of partition. */
export const clashesIn = remembered((feature: Feature): Finding[] => [
  ...contradictions(feature),
  ...partition(feature),
]);
const gapsIn = remembered(gaps);

/** All that can be found wrong with an Epic without a model, the gravest first. */
export function findingsOf(epic: Epic, epics: readonly Epic[]): Finding[] {
  const all = [
    ...cycles(epic, epics),
    ...stillOpen(epic.features).flatMap(clashesIn),
    ...gapsIn(epic),
    ...mismatches(epic),
    ...unresolved(epic, epics),
  ];
  return [...new Map(all.map((finding) => [finding.message, finding])).values()];
}
