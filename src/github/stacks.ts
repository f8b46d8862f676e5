import { absentOn, ApiFailure, type GitHub } from './client.js';

const STACKS = '/repos/{owner}/{repo}/stacks';

interface RawStack {
  number: number;
  pull_requests: { number: number; state: string; merged_at: string | null }[];
}

async function unstack(github: GitHub, stack: number): Promise<void> {
  await github.request(`POST ${STACKS}/{stack_number}/unstack`, { ...github.here, stack_number: stack });
}

async function reshape(
  github: GitHub,
  chain: readonly number[],
  stacks: readonly number[],
  ours: readonly number[],
): Promise<boolean> {
  const { here, request } = github;
  const found: RawStack[] = [];
  for (const number of stacks)
    found.push((await request(`GET ${STACKS}/{stack_number}`, { ...here, stack_number: number })).data);
  const members = found.flatMap((stack) => stack.pull_requests).filter((pull) => !pull.merged_at);
  if (members.some(({ number, state }) => state === 'open' && !ours.includes(number))) return false;
  const [only] = stacks;
  if (only && stacks.length === 1 && members.every(({ number }, index) => number === chain[index])) {
    const added = chain.slice(members.length);
    if (added.length > 0)
      await request(`POST ${STACKS}/{stack_number}/add`, { ...here, stack_number: only, pull_requests: added });
    return true;
  }
  // A stack only grows at its top, and a closed member blocks all above it, so any other change is a new stack.
  for (const stack of stacks) await unstack(github, stack);
  await request(`POST ${STACKS}`, { ...here, pull_requests: [...chain] });
  return true;
}

/**
 * Makes one native stack of a chain of pull requests, some of which are already in `stacks`. False where stacks are off,
 * the token may not make them, or a stack holds an open pull request that is not among `ours`.
 */
export async function linkStack(
  github: GitHub,
  chain: readonly number[],
  stacks: readonly number[],
  ours: readonly number[],
): Promise<boolean> {
  return (await reshape(github, chain, stacks, ours).catch(absentOn(403, 404, 422))) ?? false;
}

/** GitHub refuses to change the base of a stack's member, so the stack is dissolved first. */
export async function retarget(github: GitHub, pull: number, base: string): Promise<void> {
  const change = (): Promise<unknown> => github.rest.pulls.update({ ...github.here, pull_number: pull, base });
  try {
    await change();
  } catch (error) {
    if (!(error instanceof ApiFailure) || error.status !== 422) throw error;
    const reply = await github
      .request(`GET ${STACKS}`, { ...github.here, pull_request: pull })
      .catch(absentOn(403, 404));
    const [stack] = (reply?.data ?? []) as RawStack[];
    if (!stack) throw error;
    await unstack(github, stack.number);
    await change();
  }
}
