import { describe, expect, it } from 'vitest';
import { planOf } from '../../src/core/schedule/plan.js';
import { overlap, readAreas } from '../../src/core/spec/areas.js';
import { parseBody } from '../../src/core/spec/markdown.js';
import type { TraceSpec } from '../fixtures/specs.js';
import { blockedBy, epicOf, feature } from './issues.js';

const at = (...areas: string[]): TraceSpec => ({ areas });
const FOUR = [at('src/cart.js'), at('src/a.js'), at('src/b.js'), at('src/a.js', 'src/b.js')];
const phases = (traces: TraceSpec[]) => planOf(epicOf(feature(2, 10, traces))).features[0]?.subPhases;

describe('sub-phases', () => {
  it('has the Skeleton alone, then Traces that share no files together', () => {
    expect(planOf(epicOf(feature(2, 10, FOUR)))).toEqual({
      findings: [],
      features: [{ number: 2, delivery: 'staged', subPhases: [[10], [11, 12], [13]] }],
    });
  });

  it('runs a Trace with no areas alone', () => {
    expect(phases([at('a'), at('b'), at(), at('c')])).toEqual([[10], [11], [12], [13]]);
  });

  it('puts a Trace after one that it builds on, even a later one that shares its files', () => {
    expect(phases([at('a'), { areas: ['b'], buildsOn: [12] }, at('b'), at('c')])).toEqual([[10], [12, 13], [11]]);
  });

  it("follows the Trace Plan's order, not the sub-issues'", () => {
    const shuffled = feature(2, 10, [at('a'), at('b'), at('b')]);
    shuffled.children.reverse();
    expect(planOf(epicOf(shuffled)).features[0]?.subPhases).toEqual([[10], [11], [12]]);
  });

  it.each<[string, (body: string) => string]>([
    ['CRLF', (body) => body.replaceAll('\n', '\r\n')],
    ['other heading levels and case', (body) => body.replace(/^#+ .*/gm, (line) => `#${line.toUpperCase()}`)],
    ['star bullets', (body) => body.replace(/^- /gm, '* ')],
    ['curly quotes and other dashes', (body) => body.replace(/"(.*?)"/g, '“$1”').replaceAll('—', '-')],
    ['template comments', (body) => body.replace(/^(## .*)$/gm, '$1\n\n## <!-- Say more, as in #99 -->')],
    ['paths with ./ and no backticks', (body) => body.replace(/`(src.*?)`/g, './$1')],
  ])('reads issues typed with %s', (_, retype) => {
    const typed = feature(2, 10, FOUR);
    for (const one of [typed, ...typed.children]) one.body = retype(one.body);
    expect(planOf(epicOf(typed))).toEqual(planOf(epicOf(feature(2, 10, FOUR))));
  });
});

describe('findings', () => {
  const kinds = (...features: ReturnType<typeof feature>[]) =>
    planOf(epicOf(...features)).findings.map(({ kind, issues }) => [kind, issues]);

  it('reports a claim that the Feature lacks, and the scenario left without one', () => {
    expect(kinds(feature(2, 10, [{ claims: ['Something else'] }]))).toEqual([
      ['contradiction', [10, 2]],
      ['partition', [2]],
    ]);
  });

  it("counts a link between two Features' Traces in the cycle check", () => {
    const features = [feature(5, 10, [{ buildsOn: [20] }]), feature(6, 20, [{}], blockedBy(5))];
    expect(kinds(...features)).toEqual([['circular-dependency', [5, 6]]]);
  });

  it('reports an open blocker outside the Epic', () => {
    expect(kinds(feature(2, 10, [{}], blockedBy(99)))).toEqual([['unresolved-dependency', [2, 99]]]);
  });

  it('reports an empty Feature', () => {
    expect(kinds(feature(2, 10, [], { body: '' }))).toEqual(Array(3).fill(['missing-section', [2]]));
  });
});

describe('areas', () => {
  it.each([
    ['- Backend: `src/a.ts`, ./src/b/ (new)', ['src/a.ts', 'src/b']],
    ['- **Frontend:** web/**/*.{ts,tsx}', ['web/**/*.{ts,tsx}']],
    ['- Backend:\n  - src/a.ts\n  - Makefile', ['src/a.ts', 'Makefile']],
    ['- app/(shop)/[id]/page.tsx and lib\\cart.js', ['app/(shop)/[id]/page.tsx', 'lib/cart.js']],
    ['- APIs: GET /settlements\n- External systems: Stripe\n- Database: —\n- Backend: none', []],
  ])('reads %j', (text, areas) => {
    expect(readAreas(parseBody(`## Impacted Areas\n\n${text}`))).toEqual(areas);
  });

  it.each([
    ['src/cart', 'src/cart/total.js', true],
    ['src/cart', 'src/cartography.js', false],
    ['SRC/Cart.js', 'src/cart.js', true],
    ['src/*.js', 'src/cart.js', true],
    ['src/*.js', 'src/cart.css', false],
    ['src/**', 'src/deep/*.js', true],
    ['web/**', 'src/**', false],
  ])('%s and %s overlap: %s', (a, b, expected) => {
    expect([overlap([a], [b]), overlap([b], [a])]).toEqual([expected, expected]);
  });
});
