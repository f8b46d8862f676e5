import { type Dialect, dialects } from '@cucumber/gherkin';

export interface Language {
  code: string;
  words: Dialect;
}

const LANGUAGES = Object.entries(dialects).map(([code, words]): Language => ({ code, words }));
const BY_SCENARIO_WORD = new Map<string, Language[]>();
for (const language of LANGUAGES) {
  for (const word of [...language.words.scenario, ...language.words.scenarioOutline, ...language.words.background])
    BY_SCENARIO_WORD.set(word.toLowerCase(), [...(BY_SCENARIO_WORD.get(word.toLowerCase()) ?? []), language]);
}

/** What stands before a line's first colon, in lower case, and what follows it. */
export function splitKeyword(line: string): [keyword: string, rest: string] {
  const colon = line.indexOf(':');
  return colon < 0 ? ['', line] : [line.slice(0, colon).trim().toLowerCase(), line.slice(colon + 1)];
}

/** `Scenario: name` as `name`, in any language. */
export function withoutKeyword(line: string): string {
  const [keyword, rest] = splitKeyword(line);
  return BY_SCENARIO_WORD.has(keyword) ? rest.trim() : line;
}

export function stepWords({ words }: Language): string[] {
  return [...words.given, ...words.when, ...words.then, ...words.and, ...words.but];
}

/** Among a block's first lines. */
export function countSteps(lines: readonly string[], language: Language): number {
  const words = stepWords(language).filter((word) => word !== '* ');
  return lines.slice(0, 100).filter((line) => words.some((word) => line.trimStart().startsWith(word))).length;
}

/** The language that a block names, or else the one whose keywords fit it best. With none, it is not Gherkin. */
export function languageOf(lines: readonly string[]): Language | undefined {
  const named = lines.map((line) => /^# ?language ?: ?([\w-]+)$/.exec(line.trim())?.[1]).find(Boolean);
  const candidates = new Set(lines.flatMap((line) => BY_SCENARIO_WORD.get(splitKeyword(line)[0]) ?? []));
  const fit = (language: Language): number => countSteps(lines, language) + (language.code === 'en' ? 0.5 : 0);
  return LANGUAGES.find(({ code }) => code === named) ?? [...candidates].sort((a, b) => fit(b) - fit(a))[0];
}

/** Gherkin skips `scenario:` and `Scénario :` in silence, so their keywords get the spelling that it knows. */
export function respell(lines: readonly string[], { words }: Language): string[] {
  const known = [words.feature, words.rule, words.background, words.scenario, words.scenarioOutline, words.examples];
  const spellings = new Map(known.flat().map((word) => [word.toLowerCase(), word]));
  return lines.map((line) => {
    const [keyword, rest] = splitKeyword(line);
    return spellings.has(keyword) ? `${spellings.get(keyword) ?? ''}:${rest}` : line;
  });
}
