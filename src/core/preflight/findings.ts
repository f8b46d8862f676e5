import type { Epic } from '../spec/tree.js';
import { mismatches } from './codebase.js';
import { gaps } from './completeness.js';
import { contradictions } from './contradictions.js';
import { cycles, unresolved } from './dependencies.js';
import { type Finding, stillOpen } from './finding.js';
import { partition } from './partition.js';

/** All that can be found wrong with an Epic without a model, the gravest first. */
export function findingsOf(epic: Epic, epics: readonly Epic[]): Finding[] {
  const features = stillOpen(epic.features);
  const all = [
    ...cycles(epic, epics),
    ...features.flatMap((feature) => [...contradictions(feature)]),
    ...features.flatMap((feature) => [...partition(feature)]),
    ...gaps(epic),
    ...mismatches(epic),
    ...unresolved(epic, epics),
  ];
  return [...new Map(all.map((finding) => [finding.message, finding])).values()];
}
