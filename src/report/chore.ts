import type { FiledFinding } from '../core/procedures/findings.js';
import type { Finding } from '../core/procedures/outcome.js';
import { digest, quote } from '../core/text.js';
import { fenced, fit, paragraphs } from './fit.js';
import { patchSection } from './task.js';
import { bullets } from './waits.js';

const KNOWN_SHOWN = 100;
const WORDS_BYTES = 30_000;

export function choreBrief(
  prompt: string,
  output: 'report' | 'issues' | 'pr',
  most: number,
  known: readonly FiledFinding[],
): string {
  const ending = {
    report: 'Change no files. Your final message is the report that the maintainers will read, as plain text.',
    issues: paragraphs(
      `Change no files. End your final message with a block like this, with at most ${most} issues, the most important first. The list may be empty.`,
      fenced('{ "issues": [{ "title": "One line", "body": "What is wrong, where, and what to do" }] }', 'json'),
      known.length > 0 && 'Earlier runs have reported these. Leave them out, under any wording:',
      bullets(known.slice(-KNOWN_SHOWN).map(({ title }) => quote(title))),
    ),
    pr: "Make the change in this checkout, and do not commit it. The repository's tests must pass afterwards. If nothing needs doing, change nothing. Your final message describes the change to its reviewer.",
  };
  return paragraphs("# A chore from this repository's maintainers", prompt.trim(), '## How to finish', ending[output]);
}

/** In a code block, an agent's words cannot link, mention anyone or close an issue. */
export function agentWords(words: string, bytes: number = WORDS_BYTES): string {
  return words.trim() && paragraphs('The agent wrote:', fenced(fit(words.trim(), bytes), 'text'));
}

/** A change that is never pushed, as a Task for a person. Once that is closed, only a different change opens another. */
export function patchFinding(key: string, title: string, why: string, patch: string): Finding {
  return {
    key: `patch/${key}`,
    title: `By hand: ${title}`,
    body: paragraphs('The engine leaves this change to a person.', patchSection(patch), why),
    labels: ['Task', 'need:human-review'],
    edition: digest(patch.split('\n').filter((line) => /^[+-]/.test(line))),
  };
}
