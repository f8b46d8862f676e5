import * as fc from 'fast-check';

/** What some reader gives a meaning to, and what breaks readers in general. */
const MARKS = [
  ...'\n\t `*_#>|[](){}<>"\'\\/:,.-+~&@!?=$%^“”—é☄️😀',
  ...['\n\n', '    ', '\n- ', '\n1. ', '\n> ', '\n## ', '\n---\n', '```', '\n```\n', '\n```json\n', '\n```gherkin\n'],
  ...['\n~~~\n', '<!--', '-->', '<details>', '</details>', '<img alt="x">', '![x](y)', '[x]', '**', '$&', '$1'],
  ...['#12', 'a/b#3', 'GH-4', '@admin', 'https://example.com/', '\n/plate go\n', '<!-- plate:plan -->'],
  ...['<!-- plate:end text=0 -->', '<!-- plate:ledger:begin -->', '<!-- plate:costs:end -->', '\nNEEDS_INPUT\n'],
  ...['\nScenario: ', '\nExamples:\n', '# language: fr\n', '*gone', '&anchor ', '!!set ', '<<: ', '&amp;', '&#0;'],
  ...['__proto__', 'constructor', 'null', '-1', '0', '1e999', '9'.repeat(30), '\u200b', '\u202e', '\u00a0', '\u2028'],
  ...['\u001b[31m', '\0', '::error::', '##[error]'],
];

const piece = fc.oneof({ arbitrary: fc.constantFrom(...MARKS), weight: 5 }, fc.string({ maxLength: 6 }));

/** Text with LF line ends and no byte-order mark. */
export const anyText = fc.array(piece, { maxLength: 14, size: 'max' }).map((pieces) => pieces.join(''));

const place = fc.nat({ max: 999 });
const edit = fc.record({
  at: place,
  drop: fc.oneof(fc.constant(0), fc.nat({ max: 12 }), fc.nat({ max: 400 })),
  put: fc.oneof(piece, anyText, place),
});

/** A sample with a few edits. A number to `put` copies from that place in the sample. */
function edited(samples: readonly string[]): fc.Arbitrary<string> {
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { maxLength: 5 })).map(([sample, edits]) => {
    const letters = [...sample];
    const index = (at: number) => Math.floor((at * letters.length) / 999);
    for (const { at, drop, put } of edits)
      letters.splice(index(at), drop, ...(typeof put === 'string' ? put : letters.slice(index(put), index(put) + 60)));
    return letters.join('');
  });
}

const ODD = [
  '1e999',
  '1e308',
  '-1',
  '0.5',
  '""',
  '[]',
  '{}',
  '[null]',
  'null',
  '{"__proto__":{"a":1}}',
  '{"toString":1}',
];
const DEEP = ['['.repeat(20_000) + ']'.repeat(20_000), `${'{"a":'.repeat(10_000)}1${'}'.repeat(10_000)}`];
export const anyJson = fc.oneof(
  { arbitrary: fc.constantFrom(...ODD), weight: 10 },
  { arbitrary: fc.json({ maxDepth: 2 }), weight: 5 },
  { arbitrary: anyText.map((text) => JSON.stringify(text)), weight: 5 },
  fc.constantFrom(...DEEP),
);

/** Still JSON, with any one of its values replaced. Edits to its text would seldom get past the syntax. */
export function reshaped(samples: readonly string[]): fc.Arbitrary<string> {
  return fc.tuple(fc.constantFrom(...samples), fc.nat({ max: 9999 }), anyJson).map(([sample, at, put]) => {
    const value = JSON.parse(sample);
    let values = 0;
    JSON.stringify(value, (_, part) => (values++, part));
    let left = at % values;
    return JSON.stringify(value, (_, part) => (left-- === 0 ? '<here>' : part)).replace('"<here>"', () => put);
  });
}

export function near(samples: readonly string[]): fc.Arbitrary<string> {
  const json = samples.filter((sample) => /^[{[]/.test(sample));
  const shapes = json.length > 0 ? [{ arbitrary: reshaped(json), weight: 5 }] : [];
  return fc.oneof({ arbitrary: edited(samples), weight: 5 }, ...shapes, anyText);
}
