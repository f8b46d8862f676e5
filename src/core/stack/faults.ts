import { askPerson, type Move, waitFor } from '../effects.js';
import { issueList, quote } from '../text.js';
import { issueOfBranch } from './branches.js';
import type { Stack } from './chain.js';
import { rejoin } from './closed.js';
import { endedPullOf, openPullOf, reached } from './progress.js';

function whyStray({ snapshot, feature, rootExists, pulls, cut, tip }: Stack): Move | undefined {
  const stray = feature.traces
    .flatMap(({ number }) => openPullOf(snapshot, number) ?? [])
    .filter((pull) => !pulls.includes(pull) && !cut.includes(pull));
  const [first] = stray;
  if (!first) return undefined;
  if (stray.some(({ base }) => endedPullOf(snapshot, issueOfBranch(base) ?? 0)?.mergedAt))
    return waitFor('event', feature.number, 'a pull request is still based on a branch that has merged');
  return askPerson(
    feature.number,
    `its stack does not lead to pull request ${issueList(stray.map(({ number }) => number))}`,
    `${rootExists ? 'Change' : `Create ${quote(tip.name)} from ${quote(snapshot.target.name)} and change`} the base of #${first.number} to ${quote(tip.name)}, or merge it by hand.`,
  );
}

/** What to do about a Trace that was merged into a branch from which it will never reach the target. */
function whenAstray(stack: Stack, issue: number): Move | undefined {
  const { snapshot, feature, root, rootExists } = stack;
  const pull = endedPullOf(snapshot, issue);
  if (!pull?.mergedAt) return undefined;
  const branch = reached(snapshot, pull);
  if (branch === snapshot.target.name || (rootExists && branch === root.name)) return undefined;
  const where = `merged into ${quote(branch)}, which no longer leads to ${quote(snapshot.target.name)}`;
  const carrier = feature.traces.find(({ number }) => number === issueOfBranch(branch));
  if (!carrier)
    return askPerson(
      issue,
      `it was ${where}`,
      `Restore that branch if it is gone, and merge it into ${quote(root.name)} by a pull request.`,
    );
  if (openPullOf(snapshot, carrier.number)) return undefined;
  const ended = endedPullOf(snapshot, carrier.number);
  const givenUp =
    carrier.state !== 'open' || (!ended && snapshot.ledger.items[carrier.number]?.discarded !== undefined);
  return givenUp || ended?.mergedAt
    ? rejoin(stack, issue, pull, `#${issue} joins the stack again: it was ${where}.`)
    : undefined;
}

/** What must happen before anything joins or merges, if anything must. */
export function faultOf(stack: Stack): Move | undefined {
  const open = stack.feature.traces.filter(({ state }) => state === 'open');
  return open.flatMap(({ number }) => whenAstray(stack, number) ?? [])[0] ?? whyStray(stack);
}
