import { isAncestor } from '../git/history.js';
import { mergedTree } from '../git/merge.js';
import type { Credential } from './accounts.js';
import { rollup, unmetCheck, verdictOf } from './checks.js';
import { pullCommits, type Pull } from './pulls.js';
import { reviewDecision } from './reviews.js';
import { rulesFor, type BranchRule } from './rules.js';
import { trunkOf } from './stacks.js';

export type MergeState = 'unknown' | 'dirty' | 'behind' | 'blocked' | 'unstable' | 'clean';

/** The commit at `refs/pull/N/merge`, brought up to date. A conflict has none. */
export function testMerge(pull: Pull): string | undefined {
  const { git, world } = pull.repo;
  const { baseSha, headSha } = pull;
  const sha = git.remember(`test merge ${baseSha} ${headSha}`, () => {
    const tree = mergedTree(git, baseSha, headSha);
    const author = { name: 'GitHub', email: 'noreply@github.com', time: world.clock.now() };
    return (
      tree &&
      git.writeCommit({
        tree,
        parents: [baseSha, headSha],
        author,
        committer: author,
        message: `Merge ${headSha} into ${baseSha}`,
      })
    );
  });
  const ref = `refs/pull/${pull.number}/merge`;
  if (git.refs.get(ref) !== sha) git.setRef(ref, sha);
  return sha;
}

/** Call it once for each request: asking is what makes GitHub work the answer out. */
export function askMergeState(pull: Pull): MergeState {
  if (pull.state === 'closed') return 'unknown';
  const of = `${pull.baseSha} ${pull.headSha}`;
  if (pull.asked?.of !== of) pull.asked = { of, times: 0 };
  if (pull.asked.times++ < pull.repo.world.settings.unknownMergeabilityAsks) return 'unknown';
  if (!testMerge(pull)) return 'dirty';
  const rules = rulesFor(pull.repo, trunkOf(pull));
  if (rules.some((rule) => isBehind(pull, rule))) return 'behind';
  if (rules.some((rule) => unmetRule(pull, rule))) return 'blocked';
  return verdictOf(rollup(pull.repo, pull.headSha)) === 'success' ? 'clean' : 'unstable';
}

/** Why the base's rules refuse this merge, in GitHub's words. */
export function ruleViolation(pull: Pull, by: Credential): string | undefined {
  for (const rule of rulesFor(pull.repo, trunkOf(pull), by)) {
    const why = unmetRule(pull, rule);
    if (why) return rule.source === 'classic' ? why : `Repository rule violations found\n\n${why}\n\n`;
  }
  return undefined;
}

/** `strict` has no effect without a required check. */
function isBehind(pull: Pull, rule: BranchRule): boolean {
  return rule.strict && rule.requiredChecks.length > 0 && !isAncestor(pull.repo.git, pull.baseSha, pull.headSha);
}

function unmetRule(pull: Pull, rule: BranchRule): string | undefined {
  const count = rule.requiredReviews;
  const decision = count === undefined ? null : reviewDecision(pull, [rule]);
  if (decision === 'CHANGES_REQUESTED') return '1 review requesting changes by reviewers with write access.';
  if (decision === 'REVIEW_REQUIRED') {
    return `At least ${count} approving ${count === 1 ? 'review is' : 'reviews are'} required by reviewers with write access.`;
  }
  if (rule.signatures && pullCommits(pull).some(({ sha }) => !pull.repo.signed.has(sha)))
    return 'Commits must have verified signatures.';
  if (isBehind(pull, rule)) return `Required status check "${rule.requiredChecks[0]}" is expected.`;
  return rule.requiredChecks.map((name) => unmetCheck(pull.repo, pull.headSha, name)).find(Boolean);
}
