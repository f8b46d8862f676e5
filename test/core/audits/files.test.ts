import { expect, test } from 'vitest';
import { DEFAULT_HYGIENE, MEGABYTE, toOpen, unwantedFiles } from '../../../src/core/audits/binaries.js';
import { readFragment, withClashes } from '../../../src/core/audits/fragments.js';
import { expectedLabels, lacking, registeredLabels } from '../../../src/core/audits/labels.js';
import { obstaclesTo } from '../../../src/core/audits/release.js';
import { fragment } from '../../fixtures/goals.js';

test.each([
  ['lib/fast.SO', 9000, true, 'compiled'],
  ['lib/libz.so.1.3', 9000, true, 'compiled'],
  ['app/__pycache__/cart.tmp', 9000, true, 'compiled'],
  ['small.pyc', 130, true, 'compiled'],
  ['pointer.dll', 130, false, undefined],
  ['release.tar.gz', 9000, true, 'binary'],
  ['bin/tool', 9000, true, 'binary'],
  ['bin/script', 9000, false, undefined],
  ['logo.png', MEGABYTE, true, undefined],
  ['font.woff2', 90_000, true, undefined],
  ['poster.png', 6 * MEGABYTE, true, 'oversized'],
  ['dump.sql', 6 * MEGABYTE, false, 'oversized'],
  ['gradle/wrapper/gradle-wrapper.jar', 60_000, true, undefined],
  ['pkg/testdata/sample.zip', 9000, true, undefined],
  ['vendor/.blobs/a.dll', 9 * MEGABYTE, true, undefined],
])('%s of %i bytes', (path, size, binary, kind) => {
  const files = [{ path, size, oid: 'a', executable: false }];
  const hygiene = { ...DEFAULT_HYGIENE, allow: ['vendor/**'] };
  const opened = toOpen(files, hygiene).flatMap(({ oid }) => (binary ? oid : []));
  expect(unwantedFiles(files, new Set(opened), hygiene)[0]?.kind).toBe(kind);
});

const text = (more: object = {}) => Object.values(fragment('round-totals', more)).join('');

test.each([
  [text(), /^$/],
  [`\uFEFF${text().replace(/}$/, ',\r\n}')}`, /^$/],
  [text({ summary: ' ', surface: undefined }), /lacks text for `surface`, `summary`/],
  [text({ slug: 'Round Totals' }), /kebab-case/],
  ['{ "slug": ', /not valid JSON/],
  ['[]', /not a JSON object/],
  [undefined, /not a UTF-8 text file/],
])('the fragment %j', (source, faults) => {
  expect(readFragment('a.json', source).faults.join()).toMatch(faults);
});

test('of two fragments with one slug, the second is at fault', () => {
  const both = withClashes(['a.json', 'b.json'].map((path) => readFragment(path, text())));
  expect(both.map(({ faults }) => faults)).toEqual([[], ['has the same slug as `a.json`']]);
});

test('labels match in any case, and issue types stand in for kinds', () => {
  expect(lacking(['Bug', 'Epic', 'epic'], ['bug'])).toEqual(['Epic']);
  expect(expectedLabels('types').map(({ name }) => name)).not.toContain('Epic');
  expect(registeredLabels('\uFEFFlabels:\r\n  - name: 2027\r\n  - { name: old, delete: true }')).toEqual(['2027']);
  expect(registeredLabels('- name: [')).toBeUndefined();
});

test.each([
  [true, ['src/cart.js'], 1],
  [true, ['docs/wiki/Goals.md', '.agentic/COSTS.md'], 0],
  [false, ['src/cart.js'], 0],
])('with fragments in use: %s, and none written, %j is %i obstacle', (used, changed, obstacles) => {
  const fragments = { used, total: 0, faults: [] };
  expect(obstaclesTo({ blockers: { total: 0, numbers: [] }, fragments, changed })).toHaveLength(obstacles);
});
