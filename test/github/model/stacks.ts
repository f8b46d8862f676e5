import type { Credential } from './accounts.js';
import type { Pull } from './pulls.js';
import { invalid } from './refusal.js';
import type { Repository } from './repository.js';
import type { Node } from './world.js';

export interface Stack extends Node {
  kind: 'PullRequestStack';
  number: number;
  trunk: string;
  /** Bottom first. Merged ones stay. */
  pulls: Pull[];
  createdAt: number;
}

export const stackOf = (pull: Pull) => pull.repo.stacks.find(({ pulls }) => pulls.includes(pull));

/** Rules and CI filters treat every member of a stack as if it were aimed at the trunk. */
export const trunkOf = (pull: Pull) => stackOf(pull)?.trunk ?? pull.baseRef;

export const unmergedIn = (stack: Stack) => stack.pulls.filter((pull) => !pull.merge);

export function positionOf(pull: Pull, stack: Stack): number {
  const counted = pull.repo.world.settings.stacksRenumber && !pull.merge ? unmergedIn(stack) : stack.pulls;
  return counted.indexOf(pull) + 1;
}

const refuse = (message: string) => invalid('PullRequestStack', { message });

function chain(repo: Repository, numbers: number[], members: Pull[]): Pull[] {
  const pulls = [...members];
  for (const number of numbers) {
    const pull = repo.openPulls().find((one) => one.number === number && one.headRepo === repo);
    if (!pull) return refuse(`Pull request #${number} is not open in this repository`);
    if (stackOf(pull) || pulls.includes(pull)) refuse(`Pull request #${number} is already part of a stack`);
    if (pulls.length > 0 && pulls.at(-1)!.headRef !== pull.baseRef)
      refuse("Each pull request's base ref must match the previous one's head ref");
    pulls.push(pull);
  }
  return pulls.length > 100 ? refuse('A stack holds at most 100 pull requests') : pulls;
}

function announceJoining(repo: Repository, by: Credential, numbers: number[]): void {
  for (const number of numbers)
    repo.world.raise({ name: 'pull_request', action: 'stacked', repo, by, pull: repo.pull(number) });
}

export function createStack(repo: Repository, by: Credential, numbers: number[]): Stack {
  const pulls = chain(repo, numbers, []);
  const stack = repo.world.register<Stack>('PRS', {
    kind: 'PullRequestStack',
    number: ++repo.lastStackNumber,
    trunk: pulls[0]!.baseRef,
    pulls,
    createdAt: repo.world.clock.now(),
  });
  repo.stacks.push(stack);
  announceJoining(repo, by, numbers);
  return stack;
}

export function extendStack(repo: Repository, by: Credential, stack: Stack, numbers: number[]): void {
  if (unmergedIn(stack).length === 0) refuse('A stack that has merged cannot be extended');
  stack.pulls = chain(repo, numbers, stack.pulls);
  announceJoining(repo, by, numbers);
}

/** Merged and queued members cannot leave. Returns whether any remain. */
export function unstack(repo: Repository, stack: Stack): boolean {
  const staying = stack.pulls.filter((pull) => pull.merge ?? repo.queue.some((entry) => entry.pull === pull));
  if (staying.length === stack.pulls.length) refuse('No pull request can be removed from this stack');
  stack.pulls = staying;
  if (staying.length === 0) repo.stacks.splice(repo.stacks.indexOf(stack), 1);
  return staying.length > 0;
}
