import type { Inspection } from '../inspection.js';

export interface Problem {
  /** Its kind, such as `missing-labels`. */
  kind: string;
  /** One sentence, in which other people's text is already quoted. */
  message: string;
  /** The smallest action that would clear it. */
  fix: string;
}

/** One of the checks that doctor, health, drift and hygiene share. */
export type Check = (inspection: Inspection) => Promise<Problem[]>;
