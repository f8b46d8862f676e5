import type { Snapshot } from '../snapshot.js';
import { unitsOf } from '../spec/tree.js';
import { issueOfBranch } from '../stack/branches.js';

const LASTING =
  /^(main|master|trunk|dev|develop|development|next|canary|beta|stable|qa|uat|preview|stage|staging|prod|production|gh-pages)$/i;
const RELEASE =
  /^((releases?|stable|support|maint|maintenance|lts)([/_.-]|\d|$)|v\d+$|v?\d+(\.(\d+|x))+($|[-/]))|-(stable|lts)$/i;

export interface NamedBranch {
  name: string;
  protected: boolean;
}

export type Surroundings = Pick<Snapshot, 'policy' | 'target' | 'epics' | 'ledger'>;

/** Why upkeep neither pushes to a branch nor deletes it, whatever it holds. */
export function whyShared({ policy, target, epics, ledger }: Surroundings, branch: NamedBranch): string | undefined {
  const { name } = branch;
  if (name === policy.name) return 'it is the default branch';
  if (name === target.name) return 'it is the target';
  if (branch.protected) return 'it is protected';
  if (LASTING.test(name) || RELEASE.test(name)) return 'it is named like a release or long-lived branch';
  if (name.startsWith('gh-readonly-queue/')) return "it is the merge queue's";
  const issue = issueOfBranch(name);
  const inUse =
    Object.values(ledger.items).some((item) => item.branch === name) ||
    (issue !== undefined && epics.flatMap(unitsOf).some(({ number }) => number === issue));
  return inUse ? 'an Epic under way uses it' : undefined;
}
