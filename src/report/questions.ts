import { LETTERS } from '../core/questions/answers.js';
import type { Question, QuestionsView } from '../core/questions/asking.js';
import { count, issueList } from '../core/text.js';
import { fenced, fit, paragraphs } from './fit.js';
import { bullets } from './waits.js';

function questionText({ number, issues, text, shows, options }: Question): string {
  return paragraphs(
    `### Question ${number} (${issueList(issues)})`,
    text,
    shows && fenced(shows, 'gherkin'),
    bullets(options.map((option, index) => `**${LETTERS.charAt(index)}** ${option}`)),
  );
}

export function questionsText({ approver, questions }: QuestionsView): string {
  const [first] = questions;
  if (!first) return 'Every question that stood here has been answered, or its cause has gone.';
  const mention = approver && /^[\w-]+$/.test(approver) ? `@${approver}, ` : '';
  return fit(
    paragraphs(
      `## ${count(questions.length, 'question')}`,
      `${mention}${mention ? 'only' : 'Only'} the issues named wait; the rest goes on. Reply with a line for each: ` +
        `\`/plate answer ${first.number} a\` picks an option, and \`/plate answer ${first.number} any text\` goes to the agent as you write it.`,
      ...questions.map(questionText),
    ),
  );
}
