import type { Risk } from '../risk/levels.js';
import { digest, oneLine } from '../text.js';
import { fingerprint, readManaged, retitle, rewriteManaged, writeManaged } from './managed.js';
import type { Proposal } from './outcome.js';
import type { ProcedureWrite } from './writes.js';

/** A pull request, in any state, from a proposal's branch. */
export interface ProposedPull {
  number: number;
  state: 'open' | 'closed' | 'merged';
  head: string;
  title: string;
  body: string;
  labels: string[];
  /** Whether the engine or a writer opened it. */
  ours: boolean;
}

export function proposalBranch(key: string): string {
  const slug = key
    .toLowerCase()
    .replace(/[^a-z0-9_]+/g, '-')
    .slice(0, 80)
    .replace(/^-|-$/g, '');
  return `plate/${slug === key ? slug : `${slug}-${digest(key).slice(0, 6)}`.replace(/^-/, '')}`;
}

/** The pull request that already has a change, whose fingerprint is `change`, or that a person closed it in. */
export function pullWith(pulls: readonly ProposedPull[], change: string): ProposedPull | undefined {
  const same = pulls.filter(({ ours, body }) => ours && readManaged(body, 'proposal')?.notes.change === change);
  return same.find(({ state }) => state === 'open') ?? same.find(({ state }) => state === 'closed');
}

/** Opens the pull request, or brings our part of its text up to date. Undefined if the open one is somebody else's. */
export function describeProposal(
  { key, title: raw, body: text }: Proposal,
  change: string,
  risk: Risk,
  open: ProposedPull | undefined,
): ProcedureWrite | undefined {
  const title = oneLine(raw);
  const notes = { change, risk, title: fingerprint(title) };
  if (!open)
    return {
      kind: 'openProposal',
      branch: proposalBranch(key),
      title,
      body: writeManaged('proposal', { text, notes }),
      label: `risk:${risk}`,
    };
  const managed = open.ours ? readManaged(open.body, 'proposal') : undefined;
  return (
    managed && {
      kind: 'editProposal',
      pull: open.number,
      title: retitle(open.title, managed, title),
      body: rewriteManaged('proposal', managed, text, notes),
    }
  );
}
