import { askPerson, type Wait, waitFor } from '../effects.js';
import type { Snapshot } from '../snapshot.js';
import { list, quote } from '../text.js';
import { type Check, type OpenPull, VERIFY_STATUS, type WorkflowRun } from './pull.js';
import { type CiWorkflow, runsOnBase, runsOnPaths } from './workflows.js';

const HELD_FIX =
  'Approve the run on its Checks tab. To run unattended, give the workflow a GitHub App or a personal token, or set `engine.approve_ci`.';

function workflowsFor({ workflows }: Snapshot, { paths = [] }: OpenPull, base: string): CiWorkflow[] {
  return workflows.filter((workflow) => runsOnBase(workflow, base) && runsOnPaths(workflow, paths));
}

function runsOf({ ci }: OpenPull): WorkflowRun[] {
  return ci?.runs.filter(({ event }) => event === 'pull_request') ?? [];
}

export function heldRuns(pull: OpenPull): WorkflowRun[] {
  return runsOf(pull).filter(({ state }) => state === 'held');
}

/** Whether a workflow skipped this pull request while it was stacked. A change of base starts no run; only a push does. */
export function missedCi(snapshot: Snapshot, pull: OpenPull): boolean {
  return workflowsFor(snapshot, pull, pull.base).some(
    (workflow) => !runsOnBase(workflow, 'trace/0-below') && !runsOf(pull).some(({ name }) => name === workflow.path),
  );
}

export function names(checks: readonly { name: string }[]): string {
  return list([...new Set(checks.map(({ name }) => quote(name)))]);
}

function expectedOn(snapshot: Snapshot, pull: OpenPull): { name: string; seen: Check[]; skipped: boolean }[] {
  const { config, rules, target } = snapshot;
  const checks = pull.ci?.checks ?? [];
  const chosen = config.engine.checks;
  const forTarget = workflowsFor(snapshot, pull, target.name);
  const filtered = forTarget.filter((workflow) => !runsOnBase(workflow, pull.base));
  return [
    ...(chosen ?? rules.checks)
      .filter((name) => name !== VERIFY_STATUS)
      .map((name) => ({ name, seen: checks.filter((check) => check.name === name), skipped: filtered.length > 0 })),
    ...(chosen ? [] : forTarget).map((workflow) => ({
      name: workflow.path,
      seen: runsOf(pull).filter(({ name }) => name === workflow.path),
      skipped: filtered.includes(workflow),
    })),
  ];
}

/** With `engine.checks`, only those count. Without it, any check that fails does. */
export function failedChecks(snapshot: Snapshot, pull: OpenPull): Check[] {
  const others = snapshot.config.engine.checks ? [] : (pull.ci?.checks ?? []);
  return [...expectedOn(snapshot, pull).flatMap(({ seen }) => seen), ...others].filter(
    ({ state, name }) => state === 'failed' && name !== VERIFY_STATUS,
  );
}

/**
 * Why CI is not green on a pull request's head, if it is not. Short of the `final` target,
 * checks that are held or filtered away are excused, and the engine's own test run stands for them.
 */
export function whyNotGreen(snapshot: Snapshot, issue: number, pull: OpenPull, final: boolean): Wait | undefined {
  const here = `pull request #${pull.number}`;
  if (!pull.ci) return askPerson(issue, `GitHub cannot list all the checks of ${here}`, 'Merge it by hand.');
  const chosen = snapshot.config.engine.checks;
  const expected = expectedOn(snapshot, pull);
  if (!chosen && expected.length === 0) {
    return askPerson(
      issue,
      `no required check or CI workflow was found for ${here}, so nothing shows that it is green`,
      "Name your checks in `engine.checks` in `.plate`. For the agent's own work, `[]` relies on `plate/verify` alone.",
    );
  }
  const seen: Check[] = expected.flatMap((one) => one.seen);
  const failed = failedChecks(snapshot, pull);
  if (failed.length > 0)
    return askPerson(issue, `${names(failed)} failed on ${here}`, 'Push a fix to its branch, or re-run the check.');
  const held = heldRuns(pull).length > 0;
  if (held && final) return askPerson(issue, `GitHub holds CI for approval on ${here}`, HELD_FIX);
  const running = seen.filter(({ state }) => state === 'pending');
  if (running.length > 0) return waitFor('event', issue, `${names(running)} is still running on ${here}`);
  const absent = expected.filter((one) => one.seen.length === 0 && (final || !(held || one.skipped)));
  if (absent.length === 0) return undefined;
  const fix = 'If it never does, correct `engine.checks` in `.plate`, or push to the branch to start CI.';
  // A run takes a moment to appear, and one that is held for approval never completes to wake us.
  const doubtful = runsOf(pull).length === 0 && workflowsFor(snapshot, pull, pull.base).length > 0;
  return { ...waitFor('event', issue, `${names(absent)} has not reported on ${here}`), fix, doubtful };
}
