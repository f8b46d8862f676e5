import { nameKey } from '../spec/scenarios.js';

const LONGEST = 500;

/** Letters and digits only, so that prose, snake_case and camelCase agree. `\0` stays: it stands for any text. */
export function squash(name: string): string {
  return name
    .slice(0, LONGEST)
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\0]/gu, '');
}

export function fits(pattern: string, text: string): boolean {
  const [first = '', ...parts] = pattern.split('\0');
  const last = parts.pop();
  if (last === undefined) return pattern === text;
  let at = text.startsWith(first) ? first.length : -1;
  for (const part of parts) {
    const found = at < 0 ? -1 : text.indexOf(part, at);
    at = found < 0 ? -1 : found + part.length;
  }
  return at >= 0 && text.endsWith(last) && at <= text.length - last.length;
}

/** A case of a parametrised test: `name[1]`, `name (2 items)`, `name #3`, `name: 4`. */
const CASE = /\[| \(| #\d|: | [-–—] /g;
const PREFIX = /^(test|it|should|scenariooutline|scenario)/;

export function withoutCase(name: string): string {
  return name.replace(/(?<=\w)(\[.*\]|\(.*\))$/, '');
}

/** Each run of neighbouring names: a scenario may be a test, a group, or read across both. */
function phrases(path: readonly string[]): string[] {
  const names = path.slice(-6).map((name) => name.slice(0, LONGEST));
  return names.flatMap((_, from) => names.slice(from).map((_, more) => names.slice(from, from + more + 1).join(' ')));
}

function keysOf(phrase: string): string[] {
  const key = squash(phrase).replaceAll('\0', '');
  const bare = key.replace(PREFIX, '');
  return [key, bare, bare.replace(PREFIX, '')].filter(Boolean);
}

/** How closely a test's path names a scenario, from 0 for not at all. */
export function closeness(scenario: string, path: readonly string[]): number {
  const key = squash(scenario);
  const outline = squash(scenario.replace(/<[^<>]+>/g, '\0'));
  const ranks = phrases(path).map((phrase) => {
    if (nameKey(phrase) === nameKey(scenario)) return 4;
    if (keysOf(phrase).includes(key)) return 3;
    const stems = [...phrase.matchAll(CASE)].flatMap(({ index }) => keysOf(phrase.slice(0, index)));
    if (stems.includes(key)) return 2;
    return /[^\0]/.test(outline) && [...keysOf(phrase), ...stems].some((text) => fits(outline, text)) ? 1 : 0;
  });
  const best = Math.max(0, ...ranks);
  // Of two scenarios that fit equally well, the longer says more.
  return best && best * LONGEST + key.length;
}

/** The tests of a scenario: those that name it, and no other scenario more closely. */
export function testsNaming<Test extends { path: readonly string[] }>(
  scenario: string,
  known: readonly string[],
  tests: readonly Test[],
): Test[] {
  return tests.filter(({ path }) => {
    const own = closeness(scenario, path);
    return own > 0 && known.every((other) => closeness(other, path) <= own);
  });
}
