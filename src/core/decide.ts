import { admit } from './budget/admit.js';
import { dropArtifacts } from './budget/artifacts.js';
import { countMergesByHand } from './budget/outcomes.js';
import { announce, whyNoDashboard } from './control/announce.js';
import { intake } from './control/intake.js';
import { unlessProceduresOnly } from './control/procedures-only.js';
import { dropStaleRefusals, keyOf, unlessRefused } from './control/refusals.js';
import { advanceDrafts } from './draft/advance.js';
import { ownDraft } from './draft/own.js';
import type { Move, Step, Wait, Want } from './effects.js';
import { governPulls } from './merging/govern.js';
import { ask, waitOf } from './questions/asking.js';
import { lazily } from './remember.js';
import type { Snapshot } from './snapshot.js';
import { deliver } from './stack/deliver.js';
import { forgetOldErrands } from './work/errand.js';
import { holdForIteration } from './work/iteration.js';
import { settleFinished } from './work/settle.js';

export interface Decision {
  /** What to do now. Afterwards, decide again; with none, the tick is over. */
  steps: Step[];
  waits: Wait[];
  /** Whether a few seconds may change the answer. */
  lookAgain: boolean;
  /** Whether there are steps that this run does not reach. */
  moreReady: boolean;
}

function oneLandingPerBranch(steps: readonly Step[]): Step[] {
  return steps.filter((one, index) => !one.lands || steps.findIndex(({ lands }) => lands === one.lands) === index);
}

/**
 * Decides what a tick does next, from the snapshot alone. The stages are in order of precedence, and only the first
 * with anything to do is returned, so that each sees the results of those before it.
 * `done` holds the keys of steps that this tick has taken: GitHub may be slow to show them, and they are not repeated.
 */
export function decideNext(snapshot: Snapshot, done: ReadonlySet<string>): Decision {
  const { reach } = snapshot.run;
  const settling = [
    ...settleFinished(snapshot),
    ...forgetOldErrands(snapshot),
    ...countMergesByHand(snapshot),
    ...dropArtifacts(snapshot),
  ];
  const delivering = lazily(() => [
    ...advanceDrafts(snapshot),
    ...governPulls(snapshot, unlessProceduresOnly(snapshot, deliver(snapshot))),
  ]);
  const doubts = lazily(() => delivering().filter((move) => move.is === 'doubt'));
  const asking = lazily(() => [...ask(snapshot.ledger, doubts())]);
  const wants = (): Want[] => delivering().filter((move) => move.is === 'want');
  const admitting = lazily(() => [...admit(snapshot, wants())]);
  const iterating = holdForIteration(snapshot);
  const allowed = (moves: Iterable<Move>): Move[] => [...moves].map((move) => unlessRefused(snapshot, move));
  const waitsIn = (moves: readonly Move[]): Wait[] =>
    allowed(moves).flatMap((move) =>
      move.is === 'doubt' ? waitOf(snapshot.ledger, move) : move.is === 'wait' ? move : [],
    );
  const waits = lazily(() =>
    waitsIn([...whyNoDashboard(snapshot), ...settling, ...delivering(), ...admitting(), ...iterating]),
  );
  const announcing = lazily(() => [...announce(snapshot, waits())]);

  const stages = [
    { moves: () => intake(snapshot, snapshot.commands.length > 0 ? doubts() : []), reached: true },
    { moves: () => ownDraft(snapshot, settling), reached: true },
    {
      moves: () => settling,
      reached: reach !== 'requests' || snapshot.run.maxSteps !== undefined || iterating.length > 0,
    },
    { moves: () => iterating, reached: true },
    { moves: delivering, reached: reach !== 'requests' },
    { moves: admitting, reached: reach === 'admit' },
    { moves: asking, reached: reach !== 'requests' },
    { moves: announcing, reached: true },
    {
      moves: () => dropStaleRefusals(snapshot, [...settling, ...delivering(), ...asking(), ...announcing()]),
      reached: reach !== 'requests',
    },
  ].map(({ moves, reached }) => ({
    steps: lazily(() => allowed(moves()).filter((move) => move.is === 'step')),
    reached,
  }));

  const fresh = (steps: readonly Step[]): Step[] => oneLandingPerBranch(steps).filter((one) => !done.has(keyOf(one)));
  const hasSteps = (isReached: boolean): boolean =>
    stages.some(({ steps, reached }) => reached === isReached && steps().length > 0);
  // A tick reads no more than `steps` until there are none, so the later stages are worked out only when asked for.
  return {
    steps: fresh(stages.find(({ steps, reached }) => reached && fresh(steps()).length > 0)?.steps() ?? []),
    get waits(): Wait[] {
      return [...waits(), ...waitsIn([...asking(), ...announcing()])];
    },
    get lookAgain(): boolean {
      return (
        hasSteps(true) || (reach !== 'requests' && waits().some(({ until, doubtful }) => doubtful ?? until === 'soon'))
      );
    },
    get moreReady(): boolean {
      return hasSteps(false);
    },
  };
}
