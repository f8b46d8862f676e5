import { askPerson, type Doubt, record, type Step, step, type Wait } from '../effects.js';
import type { Ledger } from '../ledger/ledger.js';
import { count, digest } from '../text.js';
import { numberOf } from './answers.js';

export interface Question extends Pick<Doubt, 'text' | 'options' | 'shows'> {
  number: number;
  /** What waits for the answer. */
  issues: number[];
}

/** All that one comment of questions shows. `round` is the number of its first. */
export interface QuestionsView {
  epic: number;
  round: number;
  approver?: string;
  questions: Question[];
}

export function waitOf(ledger: Ledger, doubt: Doubt): Wait {
  const number = numberOf(ledger, doubt);
  const reason = `${number ? `question ${number}` : 'a question'} is open. ${doubt.text.replace(/[.?]$/, '')}`;
  return askPerson(doubt.issue, reason, `Comment \`/plate answer ${number ?? 'N'} …\` on #${doubt.epic}.`);
}

function numbered(ledger: Ledger, doubts: readonly Doubt[]): Question[] {
  const questions = new Map<number, Question>();
  for (const doubt of doubts) {
    const { issue, text, options, shows } = doubt;
    const number = numberOf(ledger, doubt);
    if (number)
      questions.set(number, {
        number,
        text,
        options,
        shows,
        issues: [...new Set([...(questions.get(number)?.issues ?? []), issue])],
      });
  }
  return [...questions.values()].sort((a, b) => a.number - b.number);
}

/**
 * Collects each Epic's questions in one comment. New ones join it while any of it is open. After that they get a new
 * comment, because an edit notifies nobody. Numbers run on across the repository, so an answer can be given anywhere.
 */
export function* ask(ledger: Ledger, doubts: readonly Doubt[]): Generator<Step> {
  let asked = ledger.asked ?? 0;
  for (const [key, { questions, approval }] of Object.entries(ledger.epics)) {
    const epic = Number(key);
    const own = doubts.filter((doubt) => doubt.epic === epic);
    const view = questions && {
      epic,
      round: questions.round,
      approver: approval?.by,
      questions: numbered(ledger, own),
    };
    const keys = [...new Set(own.map((doubt) => doubt.key))];
    const fresh = keys.filter((one) => !questions?.numbers[one]);
    const goesOn = fresh.length < keys.length;
    if (view && questions.shown !== digest(view) && !(goesOn && fresh.length > 0)) {
      const shown = record({ kind: 'epic', issue: epic, set: { questions: { ...questions, shown: digest(view) } } });
      yield step(epic, undefined, { kind: 'showQuestions', view }, shown);
    } else if (fresh.length > 0) {
      const round = goesOn && questions ? questions.round : asked + 1;
      const numbers = Object.fromEntries(keys.map((one) => [one, questions?.numbers[one] ?? ++asked]));
      const says = `Asked ${count(fresh.length, 'question')} on #${epic}.`;
      yield step(
        epic,
        says,
        record({ kind: 'epic', issue: epic, set: { questions: { numbers, round } } }),
        record({ kind: 'ledger', set: { asked } }),
      );
    }
  }
}
