import { askPerson, type Move, type Wait, waitFor } from '../effects.js';
import { refusing } from '../merging/refusals.js';
import { driftDoubt } from '../questions/drift.js';
import { whyTooRisky } from '../risk/pull-risk.js';
import { toleranceFor } from '../risk/tolerance.js';
import { whyParked } from '../schedule/gates.js';
import type { Issue } from '../spec/issue.js';
import { want } from '../work/want.js';
import { type Branch, issueOfBranch } from './branches.js';
import type { Stack } from './chain.js';
import { keepClosingLines } from './closing.js';
import { carriesOthers } from './foreign.js';
import { missedCi, whyNotGreen } from './green.js';
import { mend } from './mend.js';
import { merge, whileQueued } from './merge.js';
import { endedPullOf, failureOf, isProved, mergedInto } from './progress.js';
import type { OpenPull } from './pull.js';
import { isCurrent, restack } from './restack.js';
import { whyNotReviewed } from './reviews.js';
import type { Landing } from './update.js';
import { upkeep } from './upkeep.js';

/** The labels that speak for an issue's pull request: its Epic's, its Feature's, and those of each Trace in it. */
export function labelsBehind(
  { snapshot, epic, feature }: Pick<Stack, 'snapshot' | 'epic' | 'feature'>,
  issue: Issue,
): string[] {
  const traces = feature.traces.filter((trace) =>
    issue === feature
      ? trace.state !== 'dropped'
      : trace === issue || issueOfBranch(mergedInto(snapshot, trace.number) ?? '') === issue.number,
  );
  const merged = traces.flatMap(({ number }) => endedPullOf(snapshot, number) ?? []);
  return [epic, feature, ...traces, ...merged].flatMap(({ labels }) => labels);
}

function whyLeftAlone({ snapshot, issue, pull }: Landing, { state }: Issue): Wait | undefined {
  const here = `pull request #${pull.number}`;
  if (state !== 'open')
    return askPerson(
      issue,
      `it is closed, but ${here} is open`,
      'Reopen the issue, or merge or close the pull request.',
    );
  const parked = whyParked(snapshot, issue);
  if (parked) return { ...parked, fix: `${parked.fix ?? ''} Those above it wait until ${here} merges or is closed.` };
  return pull.draft
    ? askPerson(issue, `${here} is a draft`, 'Mark it ready for review.')
    : whileQueued(snapshot, issue, pull);
}

function decide(landing: Landing, next: boolean): Move {
  const { snapshot, epic, issue, pull, onto, labels } = landing;
  const here = `pull request #${pull.number}`;
  if (!isProved(snapshot, pull.head.tree)) {
    const failure = failureOf(snapshot, issue, pull.head.tree);
    return failure
      ? askPerson(issue, `on ${here}, ${failure}`, 'Review it, then merge it by hand or push a fix.')
      : want(snapshot, { kind: 'verify', issue, epic, base: pull.head.oid, on: pull.branch });
  }
  const needsPerson =
    driftDoubt(snapshot, epic, issue, pull.number) ??
    whyTooRisky(snapshot, issue, labels, pull, toleranceFor(snapshot, epic, issue)) ??
    whyNotReviewed(snapshot, issue, pull);
  if (needsPerson) return needsPerson;
  if (!next)
    return whyNotGreen(snapshot, issue, pull, false) ?? waitFor('event', issue, `${here} merges after those below it`);
  // A merge queue runs the required checks on what it would merge, so a base that moves on is no reason to restack.
  const queueTests = pull.queue && !pull.native && pull.mergeState === 'ready' && snapshot.rules.checks.length > 0;
  const stale = !queueTests && !isCurrent(pull, onto);
  if (stale || carriesOthers(snapshot, issue, pull) || (pull.lacksBase && missedCi(snapshot, pull)))
    return restack(landing);
  return whyNotGreen(snapshot, issue, pull, onto.name === snapshot.target.name) ?? merge(snapshot, issue, pull);
}

/** What to do about one open pull request. `onto` is where it belongs; with none, it waits for what it stands on. */
export function land(stack: Stack, issue: Issue, pull: OpenPull, onto: Branch | undefined): Move[] {
  const { snapshot, epic, feature, pulls, cut, tip } = stack;
  const { number } = issue;
  const labels = [...labelsBehind(stack, issue), ...pull.labels];
  const landing = { snapshot, epic: epic.number, issue: number, pull, onto: onto ?? tip, labels };
  const next = issue === feature || pull === pulls[0];
  const adrift = onto
    ? undefined
    : waitFor('event', number, `pull request #${pull.number} stands on one that has left the stack`);
  const below = cut.includes(pull) ? pulls : pulls.slice(0, Math.max(0, pulls.indexOf(pull)));
  const move =
    whyLeftAlone(landing, issue) ??
    adrift ??
    mend(landing, below, next) ??
    refusing(pull.number, decide(landing, next));
  return [...upkeep(landing), ...keepClosingLines(stack, issue, pull), move];
}
