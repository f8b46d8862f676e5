import { expect, it } from 'vitest';
import { expectedPaths } from '../../src/core/preflight/codebase.js';
import { planOf } from '../../src/core/schedule/plan.js';
import { overlap } from '../../src/core/spec/areas.js';
import { bodyLinks } from '../../src/core/spec/links.js';
import { hostileBodies } from '../fixtures/hostile.js';
import { traceBody } from '../fixtures/specs.js';
import { epicOf, feature, issue } from './issues.js';

it('plans around any one mark repeated anywhere in a body', () => {
  for (const { name, body } of hostileBodies(2000)) {
    const hostile = issue(2, 'feature', body, { children: [issue(10, 'trace', body)] });
    const epic = epicOf(hostile);
    expect(planOf(epic).features[0]?.subPhases, name).toEqual([[10]]);
    expect(bodyLinks(hostile).blockers.length + expectedPaths(epic, [epic]).length, name).toBeLessThan(3);
  }
});

it('reads on past quotations nested as deep as a body allows', () => {
  const body = `${'>'.repeat(60_000)}\n\n${traceBody({ areas: ['src/a.js'] })}`;
  const epic = epicOf(issue(2, 'feature', '', { children: [issue(10, 'trace', body)] }));
  expect(epic.features[0]?.traces[0]?.areas).toEqual(['src/a.js']);
});

it('takes areas that are too many or too costly to compare as sharing', () => {
  const many = Array.from({ length: 5000 }, (_, index) => `src/${index}.js`);
  const epic = epicOf(feature(2, 10, [{}, { areas: many }, { areas: ['web/a.js'] }]));
  expect(planOf(epic).features[0]?.subPhases).toEqual([[10], [11], [12]]);
  expect(overlap([`${'*a'.repeat(100)}b.js`], [`${'a'.repeat(250)}.js`])).toBe(true);
});
