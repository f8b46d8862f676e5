import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT, textOf } from '../workflows/files.js';
import { errorsOf, examplesIn } from './examples.js';

const docs = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' }).filter((name) =>
  name.endsWith('.md'),
);
const all = ['README.md', ...docs.map((name) => `docs/${name}`)].flatMap((page) =>
  examplesIn(textOf(page)).map((example, index) => [page, index + 1, example] as const),
);

it.each(all)('%s: example %i is valid', async (_page, _nth, example) => {
  expect(await errorsOf(example), example.text).toEqual([]);
});

it.each([
  ['json', '{ "engine": { "agnet": "claude" } }', /agnet/],
  ['json', '{ "autonomy": { … } }', /JSON/],
  ['json', '{ "id": "sweep", "cadence": "sometimes", "steps": [{ "tool": "plate_health" }] }', /sometimes/],
  ['json', '{ "mcpServers": { "plate": { "command": "plate", "args": ["serve"] } } }', /No command/],
  ['yaml', 'id: sweep\nsteps: [{ tool: broom }]', /broom/],
  ['json', '{ "colour": "red" }', /no known kind/],
  ['', '{ "colour": "red" }', /no known kind/],
  ['yml', 'colour: red', /no known kind/],
  ['yaml', 'on: { pushed: null }', /pushed/],
  ['yaml', '- uses: plate/autonomy@v1\n  with: { tolerance: low }', /No input tolerance/],
  ['yaml', 'jobs: { a: { uses: plate/autonomy/.github/workflows/autonomy.yml@v1, with: { mood: calm } } }', /mood/],
  ['yaml', 'runs: { using: composite, steps: [{ run: make }] }', /shell/],
])('would fail on the %s example %s', async (language, text, error) => {
  const page = `1. Copy this:\n\n${`\`\`\`${language}\n${text}\n\`\`\``.replace(/^/gm, '   ')}`;
  expect((await Promise.all(examplesIn(page).map(errorsOf))).join()).toMatch(error);
});
