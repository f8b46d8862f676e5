import type { Delivery } from '../config/config.js';
import type { Finding } from '../preflight/finding.js';
import { findingsOf } from '../preflight/findings.js';
import { notesOf } from '../preflight/notes.js';
import type { Epic } from '../spec/tree.js';
import { subPhases } from './order.js';

export type { Finding };

export interface Plan {
  findings: Finding[];
  /** Worth knowing, and no fault. */
  notes: string[];
  features: { number: number; delivery: Delivery; subPhases: number[][] }[];
}

/** `epics` are all that are tracked: a blocker or a cycle may lead through them. */
export function planOf(epic: Epic, epics: readonly Epic[] = []): Plan {
  return {
    findings: findingsOf(epic, epics),
    notes: notesOf(epic),
    features: epic.features.map((feature) => ({
      number: feature.number,
      delivery: feature.delivery,
      subPhases: subPhases(feature),
    })),
  };
}
