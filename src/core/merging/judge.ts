import { askPerson, type Move, type Wait, waitFor } from '../effects.js';
import { allowsMerges } from '../risk/matrix.js';
import { whyTooRisky } from '../risk/pull-risk.js';
import { repositoryTolerance } from '../risk/tolerance.js';
import type { Snapshot } from '../snapshot.js';
import { whyNotGreen } from '../stack/green.js';
import { merge } from '../stack/merge.js';
import { type OpenPull, VERIFY_STATUS } from '../stack/pull.js';
import { whyNotReviewed } from '../stack/reviews.js';
import { quote } from '../text.js';
import { type Candidate, owedLabels } from './candidate.js';
import { whyLabelFails } from './guards.js';
import { isMarkerOnly, labelTolerance } from './marker.js';

/** Whether it merges as one of the engine's own, which needs no label. */
export function isOwn(snapshot: Snapshot, { own }: Candidate): boolean {
  return own && allowsMerges(repositoryTolerance(snapshot));
}

/** Whether anything asks for it to merge, with the knob as it stands. */
export function isOffered(snapshot: Snapshot, candidate: Candidate): boolean {
  return isOwn(snapshot, candidate) || (candidate.consent !== undefined && allowsMerges(labelTolerance(snapshot)));
}

/** Why it may not merge unattended, however green it is. */
export function whyForbidden(snapshot: Snapshot, candidate: Candidate): Wait | undefined {
  const { pull } = candidate;
  return isOwn(snapshot, candidate)
    ? whyTooRisky(snapshot, pull.number, owedLabels(pull), pull, repositoryTolerance(snapshot))
    : (whyLabelFails(snapshot, candidate) ?? whyTooRisky(snapshot, pull.number, [], pull, labelTolerance(snapshot)));
}

function whyNotReady(snapshot: Snapshot, { pull, ejected }: Candidate): Wait | undefined {
  const { number, base, head } = pull;
  if (pull.queue === 'entered') return waitFor('event', number, 'it is in the merge queue');
  if (pull.draft) return { ...waitFor('event', number, 'it is a draft'), fix: 'Mark it ready for review.' };
  if (pull.mergeState === 'conflicting')
    return askPerson(number, `it conflicts with ${quote(base)}`, 'Resolve the conflicts on its branch.');
  if (pull.mergeState === 'behind')
    return askPerson(number, `${quote(base)} takes only branches that are up to date`, 'Update its branch.');
  // The engine forgets what it took out of the queue itself, and so may put that back.
  return ejected && (isMarkerOnly(snapshot) || snapshot.ledger.pulls?.[number]?.queued === head.oid)
    ? askPerson(
        number,
        'it left the merge queue without merging',
        'Its timeline says why. Push a fix, or add it to the queue by hand.',
      )
    : undefined;
}

/** No worker tests these trees, so `plate/verify` speaks only where it is on the head. */
function whyUnverified({ config }: Snapshot, { number, ci }: OpenPull): Wait | undefined {
  const state = ci?.checks.find(({ name }) => name === VERIFY_STATUS)?.state;
  if (state === 'failed')
    return askPerson(number, 'the engine could not prove its tree', 'Push a fix, or merge it by hand.');
  return state !== 'passed' && config.engine.checks?.every((name) => name === VERIFY_STATUS)
    ? askPerson(
        number,
        '`engine.checks` names no check, and the engine has not tested its tree, so nothing shows that it is green',
        'Name your checks in `engine.checks` in `.plate`, or merge it by hand.',
      )
    : undefined;
}

/** A fork's runs are all held, the engine's own among them. Only CI has a say. */
function withCiOnly({ pull, workflows }: Candidate): OpenPull {
  const runs = pull.ci?.runs.filter(
    ({ state, name }) => state !== 'held' || workflows.some(({ path }) => path === name),
  );
  return { ...pull, ci: pull.ci && runs && { ...pull.ci, runs } };
}

/** A candidate's base is its final target, whichever branch that is. */
function aimedBy(snapshot: Snapshot, { pull, rules, workflows }: Candidate): Snapshot {
  return { ...snapshot, rules, workflows, target: { ...snapshot.target, name: pull.base } };
}

function whyHeld(snapshot: Snapshot, candidate: Candidate): Wait | undefined {
  const [{ pull }, aimed] = [candidate, aimedBy(snapshot, candidate)];
  return (
    (pull.queue === 'entered' ? undefined : whyForbidden(snapshot, candidate)) ??
    whyNotReady(snapshot, candidate) ??
    whyNotReviewed(aimed, pull.number, pull) ??
    whyNotGreen(aimed, pull.number, withCiOnly(candidate), true) ??
    whyUnverified(snapshot, pull)
  );
}

/** Whether merging it, or leaving it in the merge queue, now turns on who has pushed since it was labelled. */
export function turnsOnPushes(snapshot: Snapshot, candidate: Candidate): boolean {
  return candidate.consent?.is === 'unasked' && (candidate.pull.queue === 'entered' || !whyHeld(snapshot, candidate));
}

/** Merges a candidate's head, or says why not. */
export function judge(snapshot: Snapshot, candidate: Candidate): Move {
  const { pull, consent } = candidate;
  return (
    whyHeld(snapshot, candidate) ??
    (consent?.is === 'unasked'
      ? waitFor('soon', pull.number, 'who has pushed to it is yet to be checked')
      : merge(aimedBy(snapshot, candidate), pull.number, pull))
  );
}
