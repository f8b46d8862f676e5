import { type Doubt, type Effect, note } from '../effects.js';
import { clashesIn } from '../preflight/findings.js';
import { setChangeDoubt } from '../reaim/reaim.js';
import { queriesOf } from '../review/review.js';
import type { Snapshot } from '../snapshot.js';
import type { Trace } from '../spec/tree.js';
import type { Stack } from '../stack/chain.js';
import { digest, quote } from '../text.js';
import { keepAnswer } from './answers.js';

const MEND = ["Build it from the Feature's text as it stands"];

const quoted = (options: readonly string[]): string[] => options.map((option) => quote(option));

function asker(
  { ledger }: Snapshot,
  epic: number,
  issue: number,
): (text: string, options: string[], ...more: Effect[]) => Doubt {
  const { saved } = ledger.items[issue] ?? {};
  return (text, options, ...more) => ({
    is: 'doubt',
    issue,
    epic,
    key: digest(text),
    text,
    options,
    // Work done before the answer goes back to the agent with it.
    resolve: (answer) => [
      keepAnswer(issue, epic, text, answer),
      note(issue, { saved: saved && { ...saved, unfinished: true } }),
      ...more,
    ],
  });
}

/** The question of an agent that could not go on, whether it was building or repairing. */
export function blockedDoubt(snapshot: Snapshot, epic: number, issue: number): Doubt | undefined {
  const { blocked } = snapshot.ledger.items[issue] ?? {};
  return (
    blocked &&
    asker(snapshot, epic, issue)(
      `The agent of #${issue} asks: ${quote(blocked.question, 300)}${blocked.context ? ` It adds: ${quote(blocked.context, 300)}` : ''}`,
      quoted(blocked.options),
      note(issue, { blocked: undefined }),
    )
  );
}

/** Every question that holds a Trace back: its agent's, its spec's and a re-aim's. */
export function doubtsAbout(stack: Stack, { number: issue }: Trace): Doubt[] {
  const { snapshot, epic, feature } = stack;
  const { answers = [] } = snapshot.ledger.items[issue] ?? {};
  const ask = asker(snapshot, epic.number, issue);
  const ofSpec = [
    ...clashesIn(feature)
      .filter(({ issues }) => issues.includes(issue))
      .map(({ message }) => ask(`${message} Correct the issues, or say what to build.`, MEND)),
    ...queriesOf(snapshot, epic, feature)
      .filter(({ issues }) => issues.includes(issue) || issues.includes(feature.number))
      .map(({ question, options }) => ask(`The review of the spec asks: ${quote(question, 300)}`, quoted(options))),
  ].filter(({ text }) => !answers.some(({ question }) => question === text));
  const ofAgent = blockedDoubt(snapshot, epic.number, issue);
  return [ofAgent, ...ofSpec, setChangeDoubt(stack, issue)].filter((doubt) => doubt !== undefined);
}
