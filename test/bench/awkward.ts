import { RUNS } from '../fixtures/hostile.js';

export interface Awkward {
  name: string;
  /** A text of about this many characters. */
  at: (size: number) => string;
}

/** Lines made by `line`, for as long as they fit. */
function lines(line: (index: number) => string): Awkward['at'] {
  return (size) => {
    let text = '\n';
    for (let index = 0; text.length < size; index++) text += `${line(index)}\n`;
    return text;
  };
}

const MORE = [
  '=',
  '~',
  '|',
  '!',
  '@',
  ',',
  '\r',
  '<a>',
  '<details>',
  '<!-- ',
  '\n<a ',
  '[a]: ',
  'error ',
  '/plate go\n',
  'test(',
  'ok 1 - a\n',
];

const SHAPES: Awkward[] = [
  ...[...RUNS, ...MORE].map((run) => ({
    name: JSON.stringify(run),
    at: (size: number) => `${run.repeat(size / run.length)}x`,
  })),
  { name: 'a deep list', at: lines((depth) => `${'  '.repeat(depth)}- a`) },
  { name: 'a deep list with tabs', at: lines((depth) => `${'\t'.repeat(depth)}- a`) },
  { name: 'a deep quotation', at: lines((depth) => `${'> '.repeat(depth)}a`) },
  { name: 'ever longer fences', at: lines((length) => `a ${'`'.repeat(length)}`) },
  { name: 'distinct keys', at: lines((index) => `k${index}: a`) },
  { name: 'distinct plan items', at: lines((index) => `${index}. [ ] #10 "Step ${index}"`) },
  { name: 'distinct failures', at: lines((index) => `not ok 1 - a${index}\n--- FAIL: b${index}`) },
  { name: 'nested brackets', at: (size) => `${'['.repeat(size / 2)}${']'.repeat(size / 2)}` },
];

/** A sample with each awkward shape put in at its start, and at the ends of some words spread through it. */
export function awkwardIn(sample: string, places: number): Awkward[] {
  const ends = [...sample.matchAll(/\w\b|\n/g)].map(({ index }) => index + 1);
  const spread = Array.from(
    { length: places - 1 },
    (_, nth) => ends[Math.ceil(((nth + 1) * ends.length) / (places - 1)) - 1]!,
  );
  return [...new Set([0, ...spread])].flatMap((place) =>
    SHAPES.map(({ name, at }) => ({
      name: `${name} at ${place}`,
      at: (size: number) => sample.slice(0, place) + at(size) + sample.slice(place),
    })),
  );
}
