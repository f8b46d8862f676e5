import { askPerson, type Doubt, type Move, step } from '../effects.js';
import { holdOn } from '../ledger/ledger.js';
import { doubtsAbout } from '../questions/doubts.js';
import { hasDrifted } from '../questions/drift.js';
import { whyHumanOnly } from '../risk/pull-risk.js';
import type { Trace } from '../spec/tree.js';
import { issueOfBranch } from '../stack/branches.js';
import type { Stack } from '../stack/chain.js';
import { whenClosed } from '../stack/closed.js';
import { branchOf, endedPullOf, failureOf, needsReview } from '../stack/progress.js';
import { quote } from '../text.js';
import { whenSpent } from '../work/want.js';
import { whyParked, whyUnapproved } from './gates.js';
import { schedule, type Slot } from './order.js';
import { hasJoined, isLabelledBuilt } from './standing.js';

export interface Place extends Slot {
  /** Those of `after` that have yet to join. */
  awaited: number[];
  /** Why it is out of the engine's hands, if it is. */
  aside?: Move;
  /** The questions that it waits for. */
  doubts: Doubt[];
}

/** Why saved work cannot join as it is, if it cannot. */
export function flawOf({ snapshot }: Stack, issue: number): string | undefined {
  const { saved, conflict } = snapshot.ledger.items[issue] ?? {};
  if (!saved) return undefined;
  if (conflict?.head === saved.head) return 'it conflicts with the top of the stack';
  if (hasDrifted(snapshot, issue)) return 'its scenarios have changed since it was built';
  if (needsReview(snapshot, issue, saved.tree)) return undefined;
  return failureOf(snapshot, issue, saved.tree) ?? (saved.unfinished ? 'it is unfinished' : undefined);
}

function whyAside(stack: Stack, trace: Trace): Move | undefined {
  const { snapshot, epic, tip } = stack;
  const { number, labels } = trace;
  const { parked, task, saved, conflict } = snapshot.ledger.items[number] ?? {};
  const closed = endedPullOf(snapshot, number);
  if (closed) return whenClosed(stack, trace, closed);
  if (parked) return whyParked(snapshot, number);
  if (task) return askPerson(number, 'only a person may make this change', `Do Task #${task}.`);
  const unapproved = whyUnapproved(snapshot, epic, trace);
  if (unapproved) return unapproved;
  const reason = whyHumanOnly(snapshot, labels, trace.areas);
  if (reason)
    return step(number, `Handed #${number} to a person: ${reason}.`, {
      kind: 'handOver',
      issue: number,
      epic: epic.number,
      reason,
    });
  if (holdOn(snapshot.ledger, number)) return undefined;
  const branch = branchOf(snapshot, number);
  const flaw = flawOf(stack, number);
  if (branch && (conflict?.head === branch.oid || (flaw && saved?.replaces === branch.oid))) {
    return askPerson(
      number,
      `its branch cannot join: ${flaw ?? 'it conflicts with the top of the stack'}`,
      `Rebase ${quote(branch.name)} onto ${quote(tip.name)} and push a fix.`,
    );
  }
  if (saved ?? branch) return whenSpent(snapshot, number, flaw ? 'repair' : 'verify');
  if (isLabelledBuilt(trace)) {
    return askPerson(
      number,
      'it is labelled as built, but has no branch or pull request',
      `Push its work to \`trace/${number}-…\`, close it if that has merged, or remove \`implemented\` and \`verified\` to build it.`,
    );
  }
  return whenSpent(snapshot, number, 'build');
}

/** The Traces that have yet to join, in join order. Those set aside come last, with all that wait for them. */
export function joinQueue(stack: Stack): Place[] {
  const waiting = schedule(stack.feature).filter(({ trace }) => !hasJoined(stack.snapshot, trace));
  // What is cut off from the stack is not there to build on.
  const last = new Set(stack.cut.flatMap(({ branch }) => issueOfBranch(branch) ?? []));
  const numbers = new Set([...waiting.map(({ trace }) => trace.number), ...last]);
  const places = waiting.map((slot) => {
    const aside = whyAside(stack, slot.trace);
    const doubts = (aside ?? holdOn(stack.snapshot.ledger, slot.trace.number)) ? [] : doubtsAbout(stack, slot.trace);
    if (aside ?? doubts[0] ?? slot.after.some((number) => last.has(number))) last.add(slot.trace.number);
    return { ...slot, aside, doubts, awaited: slot.after.filter((number) => numbers.has(number)) };
  });
  return places.sort((a, b) => Number(last.has(a.trace.number)) - Number(last.has(b.trace.number)));
}
