import { diffSinceMergeBase } from '../git/diff.js';
import { commitsBetween, mergeBases } from '../git/history.js';
import { demandVoice } from './access.js';
import type { Account, Credential } from './accounts.js';
import { closeByKeywords } from './closing.js';
import { announce, newThread, setState, type Thread } from './issues.js';
import { invalid, Refusal } from './refusal.js';
import type { Repository } from './repository.js';
import { dismissStaleReviews, type Review } from './reviews.js';
import { stackOf, trunkOf } from './stacks.js';
import type { TimelineItem } from './timeline.js';

export interface Pull extends Thread {
  kind: 'PullRequest';
  draft: boolean;
  timeline?: TimelineItem[];
  baseRef: string;
  /** The tips of its branches while it is open. They stay as they were once it closes. */
  baseSha: string;
  headSha: string;
  headRef: string;
  headRepo: Repository;
  reviews: Review[];
  merge?: { sha: string; at: number; by: Account };
  /** Set while the server's own rebase of a stack moves its head. */
  rebasing?: boolean;
  /** How often mergeability was asked for since the base and the head were `of`. */
  asked?: { of: string; times: number };
}

export const pullCommits = (pull: Pull) => commitsBetween(pull.repo.git, pull.baseSha, pull.headSha);

export const pullFiles = (pull: Pull) => diffSinceMergeBase(pull.repo.git, pull.baseSha, pull.headSha);

type Branches = Pick<Pull, 'repo' | 'baseRef' | 'headRepo' | 'headRef'>;

export function openPull(
  repo: Repository,
  by: Credential,
  input: { title: string; body: string; base: string; head: string; draft: boolean },
): Pull {
  demandVoice(by, repo, 'pull-requests');
  if (by.kind === 'actions' && !repo.world.settings.actionsMayOpenPulls) {
    throw new Refusal(403, 'GitHub Actions is not permitted to create or approve pull requests.');
  }
  const [head, owner = repo.owner.login] = input.head.split(':').reverse() as [string, string?];
  const headRepo = repo.world.repositories.get(`${owner}/${repo.name}`.toLowerCase());
  if (!headRepo || (headRepo !== repo && headRepo.parent !== repo))
    invalid('PullRequest', { field: 'head', code: 'invalid' });
  const short = (ref: string) => ref.replace(/^refs\/heads\//, '');
  const branches = { repo, baseRef: short(input.base), headRepo, headRef: short(head) };
  const tips = checkBranches(branches);
  const thread = newThread('PullRequest', repo, by, input.title, input.body);
  const pull = repo.world.register<Pull>('PR', { ...thread, ...branches, ...tips, draft: input.draft, reviews: [] });
  repo.items.set(pull.number, pull);
  repo.git.setRef(`refs/pull/${pull.number}/head`, pull.headSha);
  announce(pull, by, 'opened');
  return pull;
}

function checkBranches({ repo, baseRef, headRepo, headRef }: Branches): Pick<Pull, 'baseSha' | 'headSha'> {
  const baseSha = repo.branch(baseRef) ?? invalid('PullRequest', { field: 'base', code: 'invalid' });
  const headSha = headRepo.branch(headRef) ?? invalid('PullRequest', { field: 'head', code: 'invalid' });
  const refuse = (message: string) => invalid('PullRequest', { message });
  if (
    repo.openPulls().some((pull) => pull.baseRef === baseRef && pull.headRepo === headRepo && pull.headRef === headRef)
  ) {
    refuse(`A pull request already exists for ${headRepo.owner.login}:${headRef}.`);
  }
  if (mergeBases(repo.git, baseSha, headSha).length === 0)
    refuse(`The ${headRef} branch has no history in common with ${baseRef}`);
  if (commitsBetween(repo.git, baseSha, headSha).length === 0) refuse(`No commits between ${baseRef} and ${headRef}`);
  return { baseSha, headSha };
}

export function changeBase(pull: Pull, by: Credential, baseRef: string): void {
  if (baseRef === pull.baseRef) return;
  if (pull.state === 'closed') {
    invalid('PullRequest', {
      field: 'base',
      code: 'invalid',
      message: 'Cannot change the base branch of a closed pull request.',
    });
  }
  if (stackOf(pull))
    invalid('PullRequest', {
      field: 'base',
      code: 'invalid',
      message: 'Cannot change the base branch because the pull request is part of a stack.',
    });
  checkBranches({ ...pull, baseRef });
  retarget(pull, by, baseRef);
}

export function retarget(pull: Pull, by: Credential, baseRef: string): void {
  const changes = { base: { ref: { from: pull.baseRef }, sha: { from: pull.baseSha } } };
  Object.assign(pull, { baseRef, baseSha: pull.repo.commit(`refs/heads/${baseRef}`).sha });
  announce(pull, by, 'edited', { extra: { changes } });
}

export function setPullState(pull: Pull, by: Credential, state: Pull['state']): void {
  if (state === 'open' && pull.state === 'closed') {
    const refuse = (why: string) =>
      invalid('PullRequest', { field: 'state', message: `state cannot be changed. ${why}` });
    if (pull.merge) refuse('The pull request has been merged.');
    if (!pull.repo.branch(pull.baseRef)) refuse(`The ${pull.baseRef} branch has been deleted.`);
    const head = pull.headRepo.branch(pull.headRef) ?? refuse(`The ${pull.headRef} branch has been deleted.`);
    if (commitsBetween(pull.repo.git, head, pull.headSha).length > 0)
      refuse(`The ${pull.headRef} branch was force-pushed or recreated.`);
    Object.assign(pull, checkBranches(pull));
    pull.repo.git.setRef(`refs/pull/${pull.number}/head`, pull.headSha);
  }
  setState(pull, by, state);
}

export function moveHead(pull: Pull, by: Credential, after: string): void {
  const before = pull.headSha;
  pull.headSha = after;
  pull.repo.git.setRef(`refs/pull/${pull.number}/head`, after);
  // A head that is reset to its base leaves nothing to merge, and GitHub closes the pull request.
  if (pullCommits(pull).length === 0) return setState(pull, by, 'closed');
  dismissStaleReviews(pull);
  announce(pull, by, 'synchronize', { extra: { before, after } });
}

export function markMerged(pull: Pull, by: Credential, sha: string): void {
  const { repo } = pull;
  pull.merge = { sha, at: repo.world.clock.now(), by: by.account };
  repo.git.setRef(`refs/pull/${pull.number}/merge`, undefined);
  setState(pull, by, 'closed');
  const target = repo.world.settings.keywordsCloseInStacks ? trunkOf(pull) : pull.baseRef;
  if (target === repo.defaultBranch) closeByKeywords(repo, by, pull.body);
}
