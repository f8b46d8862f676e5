import { declaredRisks } from '../risk/levels.js';
import type { OpenPull, Rules } from '../stack/pull.js';
import type { CiWorkflow } from '../stack/workflows.js';

export const AUTO_MERGE = 'auto-merge';
export const MARKER_FILE = '.github/AUTONOMOUS_MODE';

/** What the `auto-merge` label on a pull request is worth for its present head and base. */
export type Consent =
  | { is: 'given' }
  /** The label is a writer's. Who has pushed since takes a request, and is asked only when nothing else stands in the way. */
  | { is: 'unasked' }
  /** GitHub does not say who added the label, or who has pushed since. */
  | { is: 'untraced'; what: 'label' | 'pushes' }
  | { is: 'outsider'; by: string; did: 'labelled' | 'pushed' | 'retargeted' | 'reopened' };

/** An open pull request that belongs to no Epic, and that the knob may merge. */
export interface Candidate {
  pull: OpenPull;
  /** Whether a procedure opened it, in our name or a writer's, from a `plate/` branch of this repository. */
  own: boolean;
  /** Absent without the label. */
  consent?: Consent;
  /** Whether it has left a merge queue since it was last labelled or pushed to. */
  ejected: boolean;
  /** Its base's. */
  rules: Rules;
  workflows: CiWorkflow[];
}

/** What the engine remembers of an open pull request. */
export interface PullRecord {
  /** Digests of the latest refusals that were said on it. */
  told?: string[];
  /** The head that the engine put in the merge queue. What a person queued is theirs. */
  queued?: string;
  /** Its branch goes once it has merged. */
  own?: boolean;
}

/** What merging rests on, apart from Epics. */
export interface Merging {
  /** Whether the default branch has PLATE's marker file. */
  marker: boolean;
  /** `.plate`'s `autonomy` section. It is `enabled` only if it says so, as PLATE demands. */
  section: 'absent' | 'present' | 'enabled';
  candidates: Candidate[];
  /** The `plate/` branches that still stand where their pull request merged them. */
  spent: { pull: number; branch: string; head: string }[];
}

export function isProcedureBranch(branch: string | undefined): boolean {
  return branch?.startsWith('plate/') ?? false;
}

/** A tick may die between opening a procedure's pull request and labelling it. Until then, its marker gives the label. */
export function owedLabels({ labels, proposed }: OpenPull): string[] {
  return proposed?.risk && declaredRisks(labels).length === 0 ? [`risk:${proposed.risk}`] : [];
}
