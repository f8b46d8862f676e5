import { step } from '../../core/effects.js';
import type { Finding } from '../../core/procedures/outcome.js';
import { count, list, quote } from '../../core/text.js';
import { after, DAY, dayOf } from '../../core/time.js';
import { type Fate, fateOf, type TargetHistory, unclaimed } from '../../core/upkeep/stale.js';
import type { Mirror } from '../../git/mirror.js';
import { BRANCHES_READ, readBranches, readPasts } from '../../github/branches.js';
import { fit, paragraphs } from '../../report/fit.js';
import { bullets } from '../../report/waits.js';
import type { Tool } from '../tool.js';

const DELETIONS = 50;
const IDLE = 'idle-branches';

async function historyOf(mirror: Mirror, target: string): Promise<TargetHistory> {
  await mirror.fetch(target);
  const commits = async (...options: string[]): Promise<Set<string>> =>
    new Set((await mirror.git(['rev-list', ...options, target, '--'])).split('\n'));
  return { all: await commits(), tips: await commits('--first-parent') };
}

/** It gives dates, not ages, so that it changes only when the branches do. */
function idleFinding(idle: readonly Fate[], days: number): Finding {
  const lines = idle.map(
    ({ branch, why }) => `${quote(branch.name)}, last commit ${dayOf(branch.committedAt)}: ${why}.`,
  );
  return {
    key: IDLE,
    title: 'Decide what becomes of idle branches',
    body: fit(
      paragraphs(
        `These branches have no open pull request, no commit in ${count(days, 'day')}, and no proof that they have merged. Delete them, open pull requests for them, or name them in the procedure's \`keep\` argument.`,
        bullets(lines),
      ),
      40_000,
    ),
    labels: ['Task'],
  };
}

export const staleBranches: Tool<{ keep: string[]; idle_days: number }> = {
  name: 'plate_cleanup_branches',
  description: 'Deletes branches that have provably merged and that no open pull request needs, and reports the rest.',
  risk: 'medium',
  args: {
    type: 'object',
    additionalProperties: false,
    properties: {
      keep: {
        type: 'array',
        items: { type: 'string', minLength: 1 },
        default: [],
        description: 'Names or globs of branches that are neither deleted nor reported.',
      },
      idle_days: {
        type: 'integer',
        minimum: 1,
        maximum: 3650,
        default: 30,
        description: 'Days without a commit before an unmerged branch is listed in an issue.',
      },
    },
  },
  async run({ github, mirror, repository, snapshot }, { keep, idle_days: days }) {
    const branches = await readBranches(github);
    const partial = branches.length >= BRANCHES_READ ? [`Only the first ${BRANCHES_READ} branches were read.`] : [];
    const free = unclaimed(snapshot, branches, repository.pulls, keep);
    if (free.length === 0) return { report: ['Every branch is in use.', ...partial], cleared: [IDLE] };
    const history = await historyOf(mirror.sparse, snapshot.target.oid);
    const fates = (await readPasts(github, free)).map((branch) => fateOf(branch, history));
    const merged = fates.filter((fate) => fate.merged);
    const kept = fates.filter((fate) => !fate.merged);
    const idle = kept.filter(({ branch }) => after(branch.committedAt, days * DAY) < snapshot.now);
    const names = (some: readonly Fate[]): string =>
      list(some.map(({ branch, why }) => `${quote(branch.name)} (${why})`));
    return {
      report: [
        merged.length > 0 ? `Merged, and no longer needed: ${names(merged)}.` : 'No merged branch is left over.',
        ...(merged.length > DELETIONS
          ? [`A run deletes ${DELETIONS}; ${merged.length - DELETIONS} more wait for the next.`]
          : []),
        ...(kept.length > 0 ? [`Kept: ${names(kept)}.`] : []),
        ...partial,
      ],
      findings: idle.length > 0 ? [idleFinding(idle, days)] : [],
      cleared: idle.length > 0 ? [] : [IDLE],
      steps: merged.slice(0, DELETIONS).map(({ branch: { name, oid }, why }) =>
        step(undefined, `Deleted the branch ${quote(name)} at ${oid}: ${why}.`, {
          kind: 'deleteBranch',
          branch: name,
          expected: oid,
        }),
      ),
    };
  },
};
