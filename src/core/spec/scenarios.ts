import type { Token } from 'marked';
import { explain } from '../failure.js';
import { countSteps, languageOf, stepWords } from './dialects.js';
import { joinParts, parseGherkin } from './gherkin.js';
import { codeBlocks } from './markdown.js';
import { plainMarks } from './wording.js';

export { nameKey } from './wording.js';

export interface Scenario {
  name: string;
  /** Its Gherkin as written, after any Background that applies to it. */
  text: string;
  /** Its own steps and Examples, in a form that ignores layout. Two copies agree when these do. */
  steps: string;
}

export interface Scenarios {
  scenarios: Scenario[];
  /** The line at which each unreadable block goes wrong. */
  gherkinErrors: string[];
}

/** The scenarios of every Gherkin block. One with no name, or only a template's bare Given, When and Then, is none. */
export function readScenarios(tokens: readonly Token[]): Scenarios {
  const read: Scenarios = { scenarios: [], gherkinErrors: [] };
  // A Background in a block of its own applies to the blocks after it.
  let shared = '';
  for (const block of codeBlocks(tokens)) {
    const lines = block.text.split('\n');
    const language = /^(gherkin|feature|cucumber|text|)$/.test(block.language) && languageOf(lines);
    // A block that does not say it is Gherkin must have a step, or `example: 5` in any listing would be a scenario.
    if (!language || (/^(text)?$/.test(block.language) && countSteps(lines, language) === 0)) continue;
    const bare = new Set(stepWords(language).map((word) => word.trim().toLowerCase()));
    try {
      const { parts, background } = parseGherkin(lines, language);
      if (parts.length === 0) shared = background;
      for (const { name, text, body, background: own } of parts) {
        if (!name || (body.length > 0 && body.every((line) => bare.has(line.trim().toLowerCase())))) continue;
        const steps = body.map((line) => plainMarks(line).replace(/ ?\| ?/g, '|')).join('\n');
        read.scenarios.push({ name, text: joinParts(own || shared, text), steps });
      }
    } catch (error) {
      read.gherkinErrors.push(/got '(.*)'/.exec(explain(error))?.[1] ?? explain(error));
    }
  }
  return read;
}
