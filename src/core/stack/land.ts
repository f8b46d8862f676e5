import { askPerson, type Move, note, step, type Wait, waitFor } from '../effects.js';
import { exceeds, RISKS } from '../risk/levels.js';
import { riskOf, whyTooRisky } from '../risk/pull-risk.js';
import { toleranceFor } from '../risk/tolerance.js';
import type { Issue } from '../spec/issue.js';
import { count, quote } from '../text.js';
import { want } from '../work/want.js';
import type { Branch } from './branches.js';
import type { Stack } from './chain.js';
import { heldRuns, missedCi, whyNotGreen } from './green.js';
import { endedPullOf, failureOf, isProved, needsReview } from './progress.js';
import { type OpenPull, VERIFY_STATUS } from './pull.js';
import { isCurrent, restack } from './restack.js';

/** The labels that speak for an issue's pull request: its Epic's, its Feature's, and those of each Trace in it. */
export function labelsBehind({ snapshot, epic, feature }: Stack, issue: Issue): string[] {
  const traces = issue === feature ? feature.traces.filter(({ state }) => state !== 'dropped') : [issue];
  const merged = traces.flatMap(({ number }) => endedPullOf(snapshot, number) ?? []);
  return [epic, feature, ...traces, ...merged].flatMap(({ labels }) => labels);
}

function whyNotReviewed({ snapshot }: Stack, issue: number, pull: OpenPull): Wait | undefined {
  const { rules, config, target } = snapshot;
  if (pull.reviews.some(({ approved }) => !approved)) {
    return askPerson(
      issue,
      `a reviewer asked for changes to pull request #${pull.number}`,
      'Push the changes and approve it, or dismiss the review.',
    );
  }
  const needed = pull.base === target.name || config.engine.trace_reviews ? rules.approvals : 0;
  const given = pull.reviews.filter(({ commit }) => !rules.dismissStale || commit === pull.head.oid).length;
  if (given >= needed && !pull.reviewRequired) return undefined;
  return askPerson(
    issue,
    `pull request #${pull.number} needs ${count(Math.max(1, needed - given), 'more approving review')}`,
    'Review and approve it.',
  );
}

function merge({ snapshot }: Stack, issue: number, pull: OpenPull): Move {
  const here = `pull request #${pull.number}`;
  if (pull.mergeState === 'unknown')
    return waitFor('soon', issue, `GitHub has not yet worked out whether ${here} can merge`);
  if (pull.mergeState !== 'ready')
    return askPerson(issue, `a rule of ${quote(pull.base)} blocks ${here}`, 'Meet the rule that its merge box names.');
  const effect = { kind: 'merge', pull: pull.number, head: pull.head.oid, method: snapshot.rules.mergeMethod } as const;
  return { ...step(issue, `Merged ${here} for #${issue} into ${quote(pull.base)}.`, effect), lands: pull.base };
}

/** Keeps what a pull request shows, and what the ledger knows of it, in step with its head. */
function* upkeep(stack: Stack, issue: Issue, pull: OpenPull): Generator<Move> {
  const { snapshot, epic } = stack;
  const { number } = issue;
  const item = snapshot.ledger.items[number];
  if (item?.branch !== pull.branch || (item.saved && item.saved.replaces !== pull.head.oid)) {
    yield step(number, undefined, note(number, { epic: epic.number, branch: pull.branch, saved: undefined }));
  }
  const risk = riskOf(snapshot, labelsBehind(stack, issue), pull);
  const remove = RISKS.filter((lower) => exceeds(risk, lower))
    .map((lower) => `risk:${lower}`)
    .filter((label) => pull.labels.includes(label));
  const review = needsReview(snapshot, number, pull.head.tree) ? ['need:human-review'] : [];
  const add = [`risk:${risk}`, ...review].filter((label) => !pull.labels.includes(label));
  if (add.length + remove.length > 0) yield step(number, undefined, { kind: 'label', issue: pull.number, add, remove });
  const passed = isProved(snapshot, pull.head.tree);
  const shown = pull.ci?.checks.find(({ name }) => name === VERIFY_STATUS)?.state;
  if (pull.ci && (passed || failureOf(snapshot, number, pull.head.tree)) && shown !== (passed ? 'passed' : 'failed')) {
    yield step(number, undefined, { kind: 'verdict', commit: pull.head.oid, passed });
  }
  if (!snapshot.config.engine.approve_ci || !passed || !pull.paths || risk === 'critical') return;
  for (const { id } of heldRuns(pull))
    yield step(number, `Approved held CI on pull request #${pull.number}.`, { kind: 'approveRun', run: id });
}

function decide(stack: Stack, issue: Issue, pull: OpenPull, onto: Branch | undefined): Move {
  const { snapshot, epic } = stack;
  const { number, state } = issue;
  const here = `pull request #${pull.number}`;
  const parked = snapshot.ledger.items[number]?.parked;
  if (parked) return askPerson(number, parked.reason, parked.fix);
  if (state !== 'open')
    return askPerson(
      number,
      `it is closed, but ${here} is open`,
      'Reopen the issue, or merge or close the pull request.',
    );
  if (pull.draft) return askPerson(number, `${here} is a draft`, 'Mark it ready for review.');
  if (!isProved(snapshot, pull.head.tree)) {
    const failure = failureOf(snapshot, number, pull.head.tree);
    if (failure && needsReview(snapshot, number, pull.head.tree))
      return askPerson(number, `on ${here}, ${failure}`, 'Review it, then merge it by hand or push a fix.');
    if (failure)
      return askPerson(
        number,
        `on ${here}, ${failure}`,
        `Push a fix, or comment \`/plate retry #${number}\` to test it again.`,
      );
    return want(snapshot, { kind: 'verify', issue: number, epic: epic.number, base: pull.head.oid, on: pull.branch });
  }
  const needsPerson =
    whyTooRisky(snapshot, number, labelsBehind(stack, issue), pull, toleranceFor(snapshot, epic.number, number)) ??
    whyNotReviewed(stack, number, pull);
  if (needsPerson) return needsPerson;
  if (!onto)
    return (
      whyNotGreen(snapshot, number, pull, false) ?? waitFor('event', number, `${here} merges after those below it`)
    );
  const final = onto.name === snapshot.target.name;
  const canMove = final ? pull.lacksTarget : pull.fork?.oid !== onto.oid;
  if (!isCurrent(snapshot, pull, onto) || (canMove && missedCi(snapshot, pull))) {
    return restack({ snapshot, epic: epic.number, issue: number, pull, onto });
  }
  return whyNotGreen(snapshot, number, pull, final) ?? merge(stack, number, pull);
}

/** What to do about one open pull request. `onto` is its base, and is given only when it is next to merge there. */
export function land(stack: Stack, issue: Issue, pull: OpenPull, onto: Branch | undefined): Move[] {
  return [...upkeep(stack, issue, pull), decide(stack, issue, pull, onto)];
}
