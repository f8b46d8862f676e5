import type { Effect } from '../core/effects.js';
import type { Finding, Proposal } from '../core/procedures/outcome.js';
import { describeProposal, proposalBranch, pullWith } from '../core/procedures/proposals.js';
import { declaredRisks, exceeds, type Risk } from '../core/risk/levels.js';
import { protectedAmong } from '../core/risk/protected.js';
import { list, oneLine, quote } from '../core/text.js';
import { treeOf } from '../git/commits.js';
import { conflicts, diffOf, nextHead } from '../git/proposals.js';
import { readProposedPulls } from '../github/findings.js';
import { patchFinding } from '../report/chore.js';
import type { Inspection } from './inspection.js';

export type Proposing = { says: string; effects: Effect[]; changes?: boolean } | { task: Finding };

/** How a change gets to, or stays in, its one pull request. Only the engine's own copy of the repository is written to. */
export async function propose(
  { github, mirror, isOurs, snapshot }: Inspection,
  proposal: Proposal,
  risk: Risk,
): Promise<Proposing> {
  const name = quote(proposal.title);
  const leave = (why: string, ...effects: Effect[]): Proposing => ({ says: `${name} ${why}.`, effects });
  const diff = await diffOf(mirror, proposal);
  if (diff.paths.length === 0) return leave('would change nothing');
  const guarded = protectedAmong(diff.paths, snapshot.config.engine.protected_paths).map((path) => quote(path));
  if (guarded.length > 0) {
    const why = `It touches what only a person may change: ${list(guarded)}.\n\n${proposal.body}`;
    return { task: patchFinding(proposal.key, proposal.title, why, diff.patch) };
  }
  const branch = proposalBranch(proposal.key);
  const pulls = await readProposedPulls(github, isOurs, branch);
  const same = pullWith(pulls, diff.change);
  if (same?.state === 'closed') return leave(`stays closed in #${same.number}`);
  if (same && !(await conflicts(mirror, same.head, diff.base))) {
    const label: Effect = { kind: 'label', issue: same.number, add: [`risk:${risk}`], remove: [] };
    return leave(
      `is already in #${same.number}`,
      ...(declaredRisks(same.labels).some((one) => !exceeds(risk, one)) ? [] : [label]),
    );
  }
  const open = pulls.find(({ state }) => state === 'open');
  const ref = `refs/heads/${branch}`;
  const tip = (await mirror.list([ref])).find((one) => one.ref === ref)?.commit;
  // What a merged pull request left on the branch has landed, though a squash hides that from git.
  const landed = !open && pulls.some(({ state, head }) => state === 'merged' && head === tip);
  const describe = describeProposal(proposal, diff.change, risk, open);
  const commit =
    describe && (await nextHead(mirror, diff, oneLine(proposal.title), snapshot.now, landed ? undefined : tip));
  if (!describe || !commit)
    return leave(`was not pushed, because a person's work on \`${branch}\` is in its way; merge or delete that branch`);
  const tested = Boolean(proposal.tested) && (await treeOf(mirror, commit)) === diff.tree;
  return {
    says: open ? `Updated #${open.number}: ${name}.` : `Opened a pull request from \`${branch}\`: ${name}.`,
    effects: [{ kind: 'pushProposal', branch, commit, expected: tip ?? null, base: diff.base, tested }, describe],
    changes: true,
  };
}
