import { type Contemplation, contemplate, gapKeyIn, type Question } from '../../core/audits/contemplation.js';
import { type Effect, type Step, step } from '../../core/effects.js';
import { marker, markerKey } from '../../core/markers.js';
import { count, issueList } from '../../core/text.js';
import { type FiledQuestion, readQuestions } from '../../github/questions.js';
import { contemplationText, followUpFinding } from '../../report/contemplation.js';
import { goalsGaps, goalsPage } from '../checks/goals.js';
import { listingOf } from '../checks/listing.js';
import type { Context, Tool } from '../tool.js';

/** How many Questions one run acts on. The others wait for the next. */
const MOST_HANDLED = 3;
const MOST_PEOPLE = 200;

/** Without one of these nothing can follow from a Question, and nobody's access need be looked up. */
function mayBeAnswered({ body, comments }: FiledQuestion): boolean {
  const answer = /PLATE-ANSWER|^[#*_\s]*answer\b/i;
  return gapKeyIn(body) !== undefined || /\[x\]/i.test(body) || comments.some((one) => answer.test(one.body));
}

async function trusted({ people, isOurs }: Context, filed: FiledQuestion): Promise<Question> {
  const { number, body, author, reopened, comments } = filed;
  const question: Question = { number, reopened, remarks: [], logs: [] };
  for (const comment of comments) {
    if (await people.mayWrite(comment.author)) question.remarks.push(comment);
    if (await isOurs(comment.author)) question.logs.push(comment);
  }
  return (await isOurs(author)) ? { ...question, body } : question;
}

/** Undefined when the Question already says all that there is to say. */
function stepFor({ snapshot }: Context, { logs }: Question, found: Contemplation): Step | undefined {
  const { number: issue, answer: to, closes } = found;
  const text = contemplationText(found, snapshot.now);
  const said = logs.find(({ body }) => markerKey(body) === `reply-${to}`)?.body;
  const effects: Effect[] = said === `${marker(`reply-${to}`)}\n${text}` ? [] : [{ kind: 'reply', issue, to, text }];
  if (closes) return step(issue, `Closed the answered Question #${issue}.`, ...effects, { kind: 'close', issue });
  return effects.length > 0 ? step(issue, `Said what Question #${issue} still needs.`, ...effects) : undefined;
}

async function presentGaps(context: Context, questions: readonly FiledQuestion[]): Promise<Set<string>> {
  const goals = questions.some(({ body }) => gapKeyIn(body)) ? await goalsPage(context) : undefined;
  return new Set((goals ? await goalsGaps(context, goals) : []).map(({ key }) => key));
}

function left(unread: number): string[] {
  return unread > 0 ? [`It left ${count(unread, 'older Question')} unread.`] : [];
}

export const contemplation: Tool<object> = {
  name: 'plate_sweep_questions',
  description: "Opens follow-ups from writers' answers to Questions, and closes those whose answer signal is met.",
  risk: 'medium',
  args: { type: 'object', additionalProperties: false, properties: {} },
  async run(context) {
    const { questions, total } = await readQuestions(context.github, 'threads');
    const candidates = questions.filter(mayBeAnswered);
    if (candidates.length === 0)
      return {
        report: [
          `No answer was found on ${count(questions.length, 'open Question')}.`,
          ...left(total - questions.length),
        ],
      };
    const { exists } = await listingOf(context, context.repository.policy);
    const gaps = await presentGaps(context, candidates);
    const people = new Set<string>();
    const due: { found: Contemplation; step: Step }[] = [];
    let unread = total - questions.length;
    for (const filed of candidates) {
      for (const { author } of [filed, ...filed.comments]) people.add(author);
      if (people.size > MOST_PEOPLE) {
        unread++;
        continue;
      }
      const question = await trusted(context, filed);
      const found = contemplate(question, exists, gaps);
      const next = found && stepFor(context, question, found);
      if (found && next) due.push({ found, step: next });
    }
    const [now, later] = [due.slice(0, MOST_HANDLED), due.slice(MOST_HANDLED)];
    return {
      report: [
        `Of ${count(total, 'open Question')}, ${due.length} had something new.`,
        ...(later.length > 0 ? [`The next run takes up ${issueList(later.map(({ found }) => found.number))}.`] : []),
        ...left(unread),
      ],
      findings: now.flatMap(({ found }) => found.followUps.map((one) => followUpFinding(found.number, one))),
      steps: now.map((one) => one.step),
    };
  },
};
