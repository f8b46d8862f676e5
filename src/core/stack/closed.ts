import { type Doubt, type Effect, type Move, note, type Step, step } from '../effects.js';
import type { Closure } from '../ledger/item.js';
import { keepAnswer } from '../questions/answers.js';
import { builtLabels } from '../schedule/standing.js';
import type { Issue } from '../spec/issue.js';
import { digest } from '../text.js';
import { whileWorking } from '../work/want.js';
import type { Stack } from './chain.js';
import type { EndedPull } from './pull.js';

/** A pull request that is closed a second time is a new question. */
function keyOf({ number, closedAt, head }: EndedPull): string {
  return `closed-${number}-${digest([closedAt, head]).slice(0, 6)}`;
}

function question({ epic, feature }: Stack, issue: Issue, pull: EndedPull): Doubt {
  const { number } = issue;
  const isTrace = issue !== feature;
  const options: [Closure['choice'], string][] = [
    ['reopen', 'Reopen it'],
    ...(isTrace ? [['rebuild', 'Build it again'] as ['rebuild', string]] : []),
    ['drop', `Drop the ${isTrace ? 'Trace' : 'Feature'}`],
    ...(isTrace ? [['landed', 'Landed already, some other way'] as ['landed', string]] : []),
  ];
  const key = keyOf(pull);
  const text = `Pull request #${pull.number} was closed without merging. What should become of #${number}?${isTrace ? ' An answer in your own words has it built again with them.' : ''}`;
  const choose = (choice: Closure['choice']): Effect => note(number, { epic: epic.number, closed: { key, choice } });
  return {
    is: 'doubt',
    issue: number,
    epic: epic.number,
    key,
    text,
    options: options.map(([, words]) => words),
    resolve(answer, index) {
      const [choice] = options[index ?? -1] ?? [];
      if (choice) return [choose(choice)];
      // Other words are for whoever builds it again. A Feature is not built, so its question stands.
      return isTrace ? [keepAnswer(number, epic.number, text, answer), choose('rebuild')] : [];
    },
  };
}

function restoreBranch({ snapshot }: Pick<Stack, 'snapshot'>, { branch, head }: EndedPull): Effect[] {
  const exists = snapshot.branches.some(({ name }) => name === branch);
  return exists ? [] : [{ kind: 'push', branch, commit: head, expected: null }];
}

/** Puts an ended pull request behind us, so that its branch joins the stack again with a new one. */
export function rejoin(stack: Pick<Stack, 'snapshot' | 'epic'>, issue: number, pull: EndedPull, says: string): Step {
  const set = { epic: stack.epic.number, branch: pull.branch, superseded: pull.number };
  const cleared = { closed: undefined, saved: undefined, repair: undefined };
  return step(issue, says, ...restoreBranch(stack, pull), note(issue, { ...set, ...cleared }));
}

function reopen(stack: Stack, { number }: Issue, pull: EndedPull): Step {
  const { snapshot, feature, tip } = stack;
  const base = number === feature.number ? snapshot.target : tip;
  const head = snapshot.branches.find(({ name }) => name === pull.branch)?.oid ?? pull.head;
  // GitHub reopens nothing whose base is gone, or whose branch was rewritten.
  if (pull.base !== base.name || head !== pull.head)
    return rejoin(
      stack,
      number,
      pull,
      `#${number} gets a new pull request: the stack has moved on from #${pull.number}.`,
    );
  const reopening = step(
    number,
    `Reopened pull request #${pull.number}.`,
    ...restoreBranch(stack, pull),
    { kind: 'reopen', pull: pull.number },
    note(number, { closed: undefined }),
  );
  return { ...reopening, lands: base.name };
}

function rebuild({ number, labels }: Issue, pull: EndedPull): Step {
  const remove = builtLabels(labels);
  const cleared = { closed: undefined, saved: undefined, repair: undefined, failed: undefined, conflict: undefined };
  return step(
    number,
    `#${number} will be built again.`,
    { kind: 'label', issue: number, add: [], remove },
    note(number, {
      ...cleared,
      branch: pull.branch,
      superseded: pull.number,
      discarded: pull.head,
      attempts: 0,
      tokens: 0,
    }),
  );
}

/** Asks what becomes of an issue whose pull request was closed without merging, then does as it was told. */
export function whenClosed(stack: Stack, issue: Issue, pull: EndedPull): Move {
  const { number } = issue;
  const { closed } = stack.snapshot.ledger.items[number] ?? {};
  if (closed?.key !== keyOf(pull)) return question(stack, issue, pull);
  if (closed.choice === 'drop')
    return step(number, `Dropped #${number}.`, { kind: 'retire', issue: number }, note(number, { closed: undefined }));
  if (closed.choice === 'landed')
    return step(
      number,
      `Closed #${number}: it has landed.`,
      { kind: 'close', issue: number },
      note(number, { closed: undefined }),
    );
  return (
    whileWorking(stack.snapshot, number) ??
    (closed.choice === 'reopen' ? reopen(stack, issue, pull) : rebuild(issue, pull))
  );
}
