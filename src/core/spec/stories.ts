import type { Token } from 'marked';
import { entries, type Heading, headings } from './markdown.js';
import { readScenarios, type Scenario, type Scenarios } from './scenarios.js';
import { isFilled, nameKey } from './wording.js';

export interface Story {
  name: string;
  /** Its "As a …" line. */
  sentence: string;
  scenarios: Scenario[];
}

const STORY = /^(?:user )?story\b|^as an? /i;
const STORY_PART = /^(acceptance criteria|scenarios?|gherkin|background)\b/i;

/** Each story's heading, with the index of the token that follows the story. */
function spans(all: readonly Heading[]): { heading: Heading; end?: number }[] {
  const found: { heading: Heading; end?: number }[] = [];
  for (const heading of all) {
    const last = found.at(-1);
    const starts = STORY.test(heading.title);
    const rank = heading.depth - (last?.heading.depth ?? 0);
    if (last && (starts || rank < 0 || (rank === 0 && !STORY_PART.test(heading.title)))) last.end ??= heading.index;
    if (starts) found.push({ heading });
  }
  return found;
}

/** A Feature's stories, and all its scenarios, those outside any story too. An untouched story block is no story. */
export function readStories(body: readonly Token[]): Scenarios & { stories: Story[] } {
  const told = spans(headings(body)).map(({ heading, end }) => {
    const tokens = body.slice(heading.index + 1, end);
    const name = heading.text.replace(/^[^\p{L}]*(?:user )?story[ \d]*[:.\p{Pd}]? ?/iu, '');
    const sentence = [name, ...entries(tokens)].find((line) => /^\W*as (an?|the) /i.test(line)) ?? '';
    return { tokens, name, sentence, ...readScenarios(tokens) };
  });
  const inStories = new Set(told.flatMap(({ tokens }) => tokens));
  const parts = [...told, readScenarios(body.filter((token) => !inStories.has(token)))];
  return {
    scenarios: parts.flatMap(({ scenarios }) => scenarios),
    gherkinErrors: parts.flatMap(({ gherkinErrors }) => gherkinErrors),
    stories: told
      .filter(({ name, sentence, scenarios }) => isFilled(`${name} ${sentence}`) || scenarios.length > 0)
      .map(({ name, sentence, scenarios }) => ({ name, sentence, scenarios })),
  };
}

/** The stories that a Trace's Story section may mean: by their sentence, or else by their name. */
export function storiesMeant(stories: readonly Story[], text: string): Story[] {
  const key = nameKey(text);
  const holds = (part: string): boolean => isFilled(part) && key.includes(nameKey(part));
  const bySentence = stories.filter(({ sentence }) => holds(sentence));
  return bySentence.length > 0 ? bySentence : stories.filter(({ name }) => key.endsWith(nameKey(name)) && holds(name));
}
