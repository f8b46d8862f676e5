import { type Doubt, type Effect, record } from '../effects.js';
import type { Ledger } from '../ledger/ledger.js';
import { count, issueList, oneLine, quote } from '../text.js';

/** Answers are kept in the ledger, which is small. */
export const MAX_ANSWER = 1500;
export const LETTERS = 'abcdefgh';

/** Keeps an answer for the briefs of a Trace, or of all a Feature's Traces. */
export function keepAnswer(issue: number, epic: number, question: string, answer: string): Effect {
  return record({ kind: 'answer', issue, epic, answer: { question, answer } });
}

export function numberOf({ epics }: Ledger, { epic, key }: Doubt): number | undefined {
  return epics[epic]?.questions?.numbers[key];
}

function words(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

/** The option that an answer is: by its letter, its text, or a first word that it alone has. Anything more is free text. */
function choiceOf(answer: string, options: readonly string[]): number | undefined {
  const said = words(answer).replace(/^option /, '');
  const matching = options.flatMap((option, index) => {
    const text = words(option);
    const forms = [LETTERS[index], text, text.split(' ')[0]];
    return forms.includes(said) ? index : [];
  });
  return matching.length === 1 ? matching[0] : undefined;
}

/** A plain yes or no. A yes with a reservation in it is neither. */
function assentOf(answer: string): number | undefined {
  const said = words(answer);
  if (/^(no|keep|reject|decline|don t|do not)\b/.test(said)) return 1;
  const reserved = /\b(but|except|unless|keep|not?|don t)\b/.test(said);
  return /^(yes|accept|approve|agree|ok)/.test(said) && !reserved ? 0 : undefined;
}

/** What `/plate answer` does. With no number, it answers the only open question. */
export function answerQuestion(
  ledger: Ledger,
  doubts: readonly Doubt[],
  named: number | undefined,
  text: string,
): { text: string; effects?: Effect[] } {
  const open = [...new Set(doubts.flatMap((doubt) => numberOf(ledger, doubt) ?? []))];
  const number = named ?? (open.length === 1 ? open[0] : undefined);
  const held = doubts.filter((doubt) => number !== undefined && numberOf(ledger, doubt) === number);
  const [first] = held;
  if (!first || !text) {
    const which =
      open.length > 0
        ? `The open ones are ${open.join(', ')}; write \`/plate answer ${open[0] ?? 1} your answer\`.`
        : 'None is open.';
    return {
      text: `${first ? 'That answer is empty' : named ? `Question ${named} is not open` : 'That names no question'}. ${which}`,
    };
  }
  if (text.length > MAX_ANSWER) {
    return {
      text: `That answer is longer than ${count(MAX_ANSWER, 'character')}. Put the detail in #${first.issue}, and answer briefly.`,
    };
  }
  const choice = choiceOf(text, first.options) ?? (first.closed ? assentOf(text) : undefined);
  if (first.closed && !first.options[choice ?? -1]) {
    const options = first.options.map((option, index) => `\`${LETTERS.charAt(index)}\` (${option})`);
    return { text: `Question ${String(number)} stays open: it takes only ${options.join(' or ')}.` };
  }
  const answer = choice === undefined ? oneLine(text, MAX_ANSWER) : (first.options[choice] ?? '').replaceAll('`', '');
  const effects = held.flatMap((doubt) => doubt.resolve(answer, choice));
  return {
    text: `Took ${quote(answer)} as the answer to question ${String(number)}, for ${issueList([...new Set(held.map(({ issue }) => issue))])}. It was: ${first.text}`,
    effects: [...effects, record({ kind: 'answered', epic: first.epic, key: first.key })],
  };
}
