import { type Doubt, note } from '../effects.js';
import { partition } from '../preflight/partition.js';
import { remembered } from '../remember.js';
import type { Snapshot } from '../snapshot.js';
import { scenariosOf } from '../spec/claims.js';
import { type Feature, locate, type Trace } from '../spec/tree.js';
import type { Stack } from '../stack/chain.js';
import { digest } from '../text.js';
import { keepAnswer } from './answers.js';

const stepsIn = remembered((feature: Feature) =>
  remembered((trace: Trace): string =>
    digest(
      scenariosOf(feature, trace)
        .map(({ steps }) => steps)
        .sort(),
    ).slice(0, 10),
  ),
);

/** A digest of the steps that a Trace is to build, which layout does not change. */
export function stepsOf({ epics }: Snapshot, issue: number): string | undefined {
  const at = locate(epics, issue);
  return at?.trace && stepsIn(at.feature)(at.trace);
}

/** Whether a Trace's scenarios have changed since its agent read them. */
export function hasDrifted(snapshot: Snapshot, issue: number): boolean {
  const built = snapshot.ledger.items[issue]?.built;
  return built !== undefined && built !== stepsOf(snapshot, issue);
}

/** Asks before merging a pull request that was built from other scenarios than its Trace now has. */
export function driftDoubt(snapshot: Snapshot, epic: number, issue: number, pull: number): Doubt | undefined {
  if (!hasDrifted(snapshot, issue)) return undefined;
  const built = stepsOf(snapshot, issue);
  return {
    is: 'doubt',
    issue,
    epic,
    key: digest([issue, built]),
    text: `The scenarios of #${issue} have changed since pull request #${pull} was built. To have it built again, close that pull request.`,
    options: ['Merge it as it is'],
    closed: true,
    resolve: () => [note(issue, { built })],
  };
}

/** A sentence for each scenario that no Trace claims. Dropping a Trace is a decision about its scenarios too. */
export const unclaimedIn = remembered((feature: Feature): readonly string[] => {
  const traces = feature.traces.map((trace) => ({ ...trace, state: 'done' as const }));
  return [...partition({ ...feature, traces })].map(({ message }) => message);
});

/** Asks before finishing a Feature without a scenario that has appeared since its plan was approved. */
export function unbuiltDoubts({ snapshot: { ledger }, epic, feature }: Stack): Doubt[] {
  const issue = feature.number;
  const known = ledger.epics[epic.number]?.approval?.unclaimed ?? [];
  const answered = (ledger.items[issue]?.answers ?? []).map(({ question }) => question);
  return unclaimedIn(feature)
    .filter((message) => !known.includes(digest(message)) && !answered.includes(message))
    .map((message) => ({
      is: 'doubt',
      issue,
      epic: epic.number,
      key: digest(message),
      text: `${message} To have it built, add a Trace that claims it.`,
      options: ['Finish the Feature without it'],
      closed: true,
      resolve: (answer) => [keepAnswer(issue, epic.number, message, answer)],
    }));
}
