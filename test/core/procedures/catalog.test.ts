import { expect, it } from 'vitest';
import { readCatalog } from '../../../src/core/procedures/catalog.js';

const BUILT_IN = { id: 'sweep', cadence: 'weekly', risk_level: 'low', steps: [{ tool: 'broom' }] };
const CLEAN = JSON.stringify(
  { id: 'tidy', cadence: 'nightly', risk_level: 'high', steps: [{ tool: 'mop', args: { wet: true } }] },
  null,
  2,
);

function read(files: Record<string, string | undefined>) {
  return readCatalog(
    [BUILT_IN],
    Object.entries(files).map(([name, text]) => ({ name, text })),
  );
}

it.each([
  ['a byte-order mark', 'tidy.json', `\uFEFF${CLEAN}`],
  ['CRLF', 'tidy.json', CLEAN.replaceAll('\n', '\r\n')],
  ['capitals', 'Tidy.JSON', CLEAN.replace('high', 'High').replace('nightly', 'NIGHTLY').replace('tidy', 'Tidy')],
  ['a trailing comma and a comment', 'tidy.json', CLEAN.replace(/\n}$/, ', // the end\n}')],
  ['`action`', 'tidy.json', CLEAN.replace('"tool"', '"action"')],
  [
    'YAML',
    'tidy.yml',
    '\uFEFFid: tidy\r\ncadence: nightly\r\nrisk_level: High\r\nsteps:\r\n  - tool: mop\r\n    args: { wet: true }\r\n',
  ],
])('gives the clean result with %s', (_, name, text) => {
  const { procedures, broken } = read({ [name]: text });
  expect(broken).toEqual([]);
  expect(procedures[1]).toEqual({
    ...read({ 'tidy.json': CLEAN }).procedures[1],
    source: `.agentic/procedures/${name}`,
  });
  expect(procedures[1]).toMatchObject({
    id: 'tidy',
    risk_level: 'high',
    steps: [{ tool: 'mop', args: { wet: true }, applies: true }],
  });
});

it.each([
  ['x.json', '{ "id": "x"\n "cadence": "nightly" }', "not valid JSON: invalid character '\\\"' at line 2"],
  ['x.yaml', 'id: x\nsteps: [', 'not valid YAML'],
  ['x.yaml', '', 'the whole value'],
  ['x.yaml', 'id: x\ncadence: */15 * * * *', 'needs quotes'],
  ['x.yaml', 'id: x\nsteps:\n- tool: agent\n  args:\n    prompt: Fix #12 only\r\n', 'drops `#12 only` from `prompt`'],
  ['x.json', undefined, 'UTF-8 text file'],
  ['x.json', '{}', '`id` is missing'],
  ['x.json', '{ "id": "../x" }', 'letters, digits'],
  ['x.json', '{ "id": "x", "cadance": "nightly" }', '`cadance` is not a known key'],
  ['x.json', '{ "id": "x", "risk_level": "meduim" }', 'Allowed: low, medium, high, critical'],
  ['x.json', '{ "id": "x", "enabled": "false" }', 'true or false'],
  ['x.json', '{ "id": "x", "log_to": "a/../../b" }', 'a relative path'],
  ['x.json', '{ "id": "x", "log_to": "/etc/x" }', 'a relative path'],
  ['x.json', '{ "id": "x", "steps": [{}] }', 'step 1 must have one of'],
])('names %s with its cause, and keeps the others: %s', (name, text, cause) => {
  const { procedures, broken } = read({ [name]: text, 'tidy.json': CLEAN, 'README.md': '# Ours' });
  expect(procedures.map(({ id }) => id)).toEqual(['sweep', 'tidy']);
  expect(broken).toHaveLength(1);
  expect(broken[0]?.problem).toContain(`.agentic/procedures/${name}`);
  expect(broken[0]?.problem).toContain(cause);
});

it.each(['"Fix #12"', 'Fix # as asked', 'Fix\n    #title: Old', '|\n      prompt: Fix #12'])(
  'takes the prompt %j',
  (prompt) => {
    expect(read({ 'x.yml': `id: x\nsteps:\n- tool: agent\n  args:\n    prompt: ${prompt}\n` }).broken).toEqual([]);
  },
);

it('replaces a built-in by id, and only adjusts it when the file has no steps', () => {
  expect(read({ 'a.json': '{ id: "sweep", steps: [{ tool: "mop" }] }' }).procedures).toMatchObject([
    { cadence: { name: 'manual' }, steps: [{ tool: 'mop' }] },
  ]);
  expect(read({ 'a.yml': 'id: sweep\ntimezone: Europe/Oslo' }).procedures).toMatchObject([
    { cadence: { name: 'weekly', timezone: 'Europe/Oslo' }, risk_level: 'low', steps: [{ tool: 'broom' }] },
  ]);
});

it.each([
  [{ 'sweep.json': '{ nonsense' }],
  [{ 'sweep.json': undefined }],
  [{ 'sweep.json': '{ id: "swep", enabled: false }' }],
  [{ 'mine.json': '{ id: "sw_eep", enabled: false }' }],
  [{ 'sweep.json': '{ id: "my sweep" }' }],
  [{ 'mine.json': '{\n    "id": "sweep",\n    "enabled": false\n' }],
  [{ 'mine.json': '\uFEFF{ “id”: “sweep” }' }],
  [{ 'mine.yml': 'steps:\n  - tool: mop\n    args:\n      id: other\nid: sweep\ncadence: never' }],
  [{ 'a.json': '{ id: "sweep" }', 'b.yml': 'id: sweep' }],
])('does not run a built-in whose replacement is broken: %j', (files) => {
  expect(read(files).procedures).toEqual([]);
});

it('names the files past its limit', () => {
  const { procedures, broken } = read(
    Object.fromEntries(Array.from({ length: 51 }, (_, n) => [`p${n}.yml`, `id: p${n}`])),
  );
  expect(procedures).toHaveLength(51);
  expect(broken).toMatchObject([{ id: 'p50', problem: expect.stringContaining('limit of 50') as string }]);
});
