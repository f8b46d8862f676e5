import { less, within } from './bag.js';
import type { Change } from './files.js';
import { valuesOf } from './source/assertions.js';
import { type Declared, type TestSource, testSources } from './source/declared.js';
import { plain } from './source/tokens.js';

/** The tests before and after a change, and which became which. */
export interface Lineage extends Change {
  old: TestSource[];
  now: TestSource[];
  /** Each old test that still exists, under whatever name and in whatever file. */
  heirs: Map<Declared, Declared>;
}

export function declaredIn(sources: readonly TestSource[]): Declared[] {
  return sources.flatMap(({ tests }) => tests);
}

export function bodyOf({ tokens }: Declared): string {
  return plain(tokens).join(' ');
}

/** Keys that two declarations of one test share, the surest first. */
const KEYS: ((test: Declared) => unknown)[] = [
  (test) => [test.file, test.path, bodyOf(test)],
  (test) => [test.file, test.path],
  (test) => [test.path.at(-1), bodyOf(test)],
  bodyOf,
  (test) => test.path,
  (test) => [test.file, test.path.at(-1)],
];

/** Renamed and edited at once: it keeps every value, and most of its words. */
function resembles(old: Declared, now: Declared): boolean {
  const words = plain(old.tokens);
  return (
    within(valuesOf(old.tokens), valuesOf(now.tokens)) && less(words, plain(now.tokens)).length <= words.length / 4
  );
}

export function lineageOf(change: Change): Lineage {
  const [old, now] = [testSources(change.before), testSources(change.after)];
  const heirs = new Map<Declared, Declared>();
  const free = new Set(declaredIn(now));
  const pair = (find: (test: Declared) => Declared | undefined): void => {
    for (const test of declaredIn(old).filter((each) => !heirs.has(each))) {
      const heir = find(test);
      if (heir && free.delete(heir)) heirs.set(test, heir);
    }
  };
  for (const keyOf of KEYS) {
    const waiting = new Map<string, Declared[]>();
    for (const test of free) {
      const key = JSON.stringify(keyOf(test));
      waiting.set(key, [...(waiting.get(key) ?? []), test]);
    }
    pair((test) => waiting.get(JSON.stringify(keyOf(test)))?.shift());
  }
  pair((test) => [...free].find((other) => resembles(test, other)));
  return { ...change, old, now, heirs };
}

/** The sources that the change touched, on either side of it. */
export function touched({ old, now, paths }: Lineage): { old: TestSource[]; now: TestSource[] } {
  const changed = new Set(paths);
  return { old: old.filter(({ file }) => changed.has(file)), now: now.filter(({ file }) => changed.has(file)) };
}
