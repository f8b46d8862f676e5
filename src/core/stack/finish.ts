import { askPerson, type Effect, type Move, note, record, type Step, step } from '../effects.js';
import { holdOn } from '../ledger/ledger.js';
import { unbuiltDoubts } from '../questions/drift.js';
import { applyEdits, type Edit } from '../reaim/edit.js';
import { mayChange } from '../reaim/pending.js';
import { riskOf } from '../risk/pull-risk.js';
import type { Snapshot } from '../snapshot.js';
import type { Issue } from '../spec/issue.js';
import { childrenOf, locate, unitsOf } from '../spec/tree.js';
import { list, quote } from '../text.js';
import { issueOfBranch } from './branches.js';
import type { Stack } from './chain.js';
import { whenClosed } from './closed.js';
import { labelsBehind, land } from './land.js';
import { branchOf, endedPullOf, mergedInto, openPullOf, reached } from './progress.js';

/** Closes a Feature or Epic once all its children are closed. `built` are the children that the engine sees to. */
export function* closeParent(parent: Issue, built: readonly Issue[]): Generator<Move> {
  const children = childrenOf(parent);
  const open = children.filter(({ state }) => state === 'open');
  if (built.some(({ state }) => state === 'open')) return;
  if (open.length > 0)
    yield askPerson(
      parent.number,
      `${list(open.map(({ name }) => name))} is open, and not the engine's to build`,
      'Finish or close it.',
    );
  else if (children.some(({ state }) => state === 'done'))
    yield step(parent.number, `Closed #${parent.number}: all its work has merged.`, {
      kind: 'close',
      issue: parent.number,
    });
  else yield askPerson(parent.number, 'it has nothing to build', 'Give it sub-issues, or close it.');
}

/** Ticks finished Features in their Epic's Feature Breakdown, also where the last merge has closed that Epic. */
export function* tickFinished(snapshot: Snapshot): Generator<Step> {
  for (const epic of snapshot.epics) {
    const parent = epic.lone ? epic.lone.epic : epic;
    const features = epic.features.filter(({ state }) => state === 'done').map(({ number }) => number);
    if (!parent || features.length === 0 || !snapshot.ledger.epics[epic.number]?.approval) continue;
    const edits: Edit[] = [{ of: 'breakdown', features }];
    if (applyEdits(parent.body, edits, parent.repository) !== parent.body)
      yield step(parent.number, undefined, { kind: 'edit', issue: parent.number, edits });
  }
}

/** Closes the Epic of a lone Feature that was its last. */
export function closeAboveLoneFeatures({ epics, ledger }: Snapshot): Move[] {
  const finished = epics.filter(({ number, state }) => state === 'done' && ledger.epics[number]?.approval);
  return [...new Set(finished.flatMap(({ lone }) => lone?.epic ?? []))]
    .filter(({ number, state }) => state === 'open' && !ledger.epics[number]?.approval)
    .flatMap((epic) => [...closeParent(epic, [])].filter(({ is }) => is === 'step'));
}

/** Closes the Traces whose commits are on the target. GitHub would do so only on the default branch, and not always. */
export function* closeArrived({ snapshot, feature }: Stack): Generator<Step> {
  const { name } = snapshot.target;
  for (const { number, state } of feature.traces)
    if (state === 'open' && mergedInto(snapshot, number) === name)
      yield step(number, `Closed #${number}: its commits are on ${quote(name)}.`, { kind: 'close', issue: number });
}

/** Takes a Feature whose Traces have merged to the target: by its own pull request in staged delivery. Then closes its issues. */
export function* deliverFeature(stack: Stack): Generator<Move> {
  const { snapshot, epic, feature, root, rootExists, pulls } = stack;
  const { target } = snapshot;
  const issue = feature.number;
  const open = feature.traces.filter(({ state }) => state === 'open').map(({ number }) => number);
  if (mayChange(snapshot, feature)) return;
  const unbuilt = unbuiltDoubts(stack);
  yield* unbuilt;
  if (unbuilt.length > 0) return;
  const ended = endedPullOf(snapshot, issue);
  const unmerged = root !== target && rootExists && !(ended?.mergedAt && ended.head === root.oid);
  if (!unmerged) {
    if (pulls.length === 0) yield* closeParent(feature, feature.traces);
    return;
  }
  if (pulls.length > 0 || open.some((trace) => mergedInto(snapshot, trace) === undefined)) return;
  const pull = openPullOf(snapshot, issue);
  const cancelled = feature.traces.find(
    ({ number, state }) => state === 'dropped' && mergedInto(snapshot, number) === root.name,
  );
  if (pull && cancelled) {
    yield askPerson(
      issue,
      `#${cancelled.number} was closed as not planned, but its commits are in pull request #${pull.number}`,
      `Reopen #${cancelled.number} to deliver them, or revert them and merge it by hand.`,
    );
  } else if (pull?.base === target.name) {
    yield* land(stack, feature, pull, target);
  } else if (pull) {
    yield askPerson(
      issue,
      `pull request #${pull.number} is not aimed at ${quote(target.name)}`,
      'Change its base back, or merge it by hand.',
    );
  } else if (ended && !ended.mergedAt) {
    yield whenClosed(stack, feature, ended);
  } else {
    const risk = riskOf(snapshot, labelsBehind(stack, feature));
    const opening: Effect = {
      kind: 'openPull',
      issue,
      branch: root.name,
      base: target.name,
      risk,
      closes: open,
    };
    yield step(
      issue,
      `Opened the feature pull request for #${issue}.`,
      note(issue, { epic: epic.number, branch: root.name }),
      opening,
    );
  }
}

/** Retargets first and deletes last, because GitHub closes a pull request whose base is deleted. */
function clearBranch(snapshot: Snapshot, issue: number): Effect[] {
  const pull = endedPullOf(snapshot, issue);
  const branch = branchOf(snapshot, issue);
  if (!pull?.mergedAt || branch?.name !== pull.branch) return [];
  const stillRoot =
    branch.name.startsWith('feature/') &&
    snapshot.open.some((open) => open.base === branch.name && issueOfBranch(open.branch));
  const carrier = locate(snapshot.epics, issueOfBranch(reached(snapshot, pull)) ?? 0)?.trace;
  // Merged into a Trace that is going nowhere, it may have to join the stack again.
  if (stillRoot || (carrier && !openPullOf(snapshot, carrier.number))) return [];
  const children = snapshot.bases.filter(({ base }) => base === branch.name);
  const retargets = children.map(({ number }): Effect => ({
    kind: 'retarget',
    pull: number,
    base: reached(snapshot, pull),
  }));
  // Commits that arrived after the merge are someone's work.
  return branch.oid === pull.head
    ? [...retargets, { kind: 'push', branch: branch.name, commit: null, expected: pull.head }]
    : retargets;
}

/** Whether an issue has work on its way to the target, which matters even if someone closes the issue. */
function isUnderWay(snapshot: Snapshot, issue: number): boolean {
  const { name } = snapshot.target;
  return openPullOf(snapshot, issue) !== undefined || (mergedInto(snapshot, issue) ?? name) !== name;
}

/** Removes merged branches, then forgets the items whose issues are closed. */
export function* tidy(snapshot: Snapshot): Generator<Step> {
  const live = new Set(
    snapshot.epics
      .filter(({ state }) => state === 'open')
      .flatMap((epic) => unitsOf({ ...epic, features: epic.features.filter(({ state }) => state === 'open') }))
      .filter(({ state, number }) => state === 'open' || isUnderWay(snapshot, number))
      .map(({ number }) => number),
  );
  const over: number[] = [];
  for (const issue of Object.keys(snapshot.ledger.items).map(Number)) {
    const effects = clearBranch(snapshot, issue);
    if (effects.length > 0) yield step(issue, undefined, ...effects);
    else if (!live.has(issue) && !holdOn(snapshot.ledger, issue)) over.push(issue);
  }
  // Saved work that never merged stays where it is.
  const merged = over.filter((issue) => endedPullOf(snapshot, issue)?.mergedAt);
  const drop: Effect[] = merged.length > 0 ? [{ kind: 'dropSaved', issues: merged }] : [];
  if (over.length > 0)
    yield step(undefined, undefined, ...drop, ...over.map((issue) => record({ kind: 'item', issue })));
}
