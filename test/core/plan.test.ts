import { describe, expect, it } from 'vitest';
import { planOf } from '../../src/core/schedule/plan.js';
import { overlap, readAreas } from '../../src/core/spec/areas.js';
import { parseBody } from '../../src/core/spec/markdown.js';
import { present } from '../fixtures/present.js';
import type { TraceSpec } from '../fixtures/specs.js';
import { blockedBy, epicOf, feature } from './issues.js';

const at = (...areas: string[]): TraceSpec => ({ areas });
const FOUR = [at('src/cart.js'), at('src/a.js'), at('src/b.js'), at('src/a.js', 'src/b.js')];
const phases = (traces: TraceSpec[]) => planOf(epicOf(feature(2, 10, traces))).features[0]?.subPhases;

describe('sub-phases', () => {
  it('has the Skeleton alone, then Traces that share no files together', () => {
    expect(planOf(epicOf(feature(2, 10, FOUR)))).toEqual({
      findings: [],
      notes: ['Not labelled `designed`: #10, #11, #12, #13.'],
      features: [{ number: 2, delivery: 'staged', subPhases: [[10], [11, 12], [13]] }],
    });
  });

  it('runs a Trace with no areas alone', () => {
    expect(phases([at('a'), at('b'), at(), at('c')])).toEqual([[10], [11], [12], [13]]);
  });

  it('puts a Trace after one that it builds on, even a later one that shares its files', () => {
    expect(phases([at('a'), { areas: ['b'], buildsOn: [12] }, at('b'), at('c')])).toEqual([[10], [12, 13], [11]]);
  });

  it('runs a Trace after a sibling that blocks it', () => {
    const blocked = feature(2, 10, [at('a'), at('b'), at('c')]);
    Object.assign(present(blocked.children[1]), blockedBy(12));
    expect(planOf(epicOf(blocked)).features[0]?.subPhases).toEqual([[10], [12], [11]]);
  });

  it("follows the Trace Plan's order, not the sub-issues'", () => {
    const shuffled = feature(2, 10, [at('a'), at('b'), at('b')]);
    shuffled.children.reverse();
    expect(planOf(epicOf(shuffled)).features[0]?.subPhases).toEqual([[10], [11], [12]]);
  });
});

describe('areas', () => {
  it.each([
    ['- Backend: `src/a.ts`, ./src/b/ (new)', ['src/a.ts', 'src/b']],
    ['- **Frontend:** web/**/*.{ts,tsx}', ['web/**/*.{ts,tsx}']],
    ['- Backend:\n  - src/a.ts\n  - Makefile', ['src/a.ts', 'Makefile']],
    ['- app/(shop)/[id]/page.tsx and lib\\cart.js', ['app/(shop)/[id]/page.tsx', 'lib/cart.js']],
    ['- the cart (`src/cart.js`), and its tests (test/cart.js:12).', ['src/cart.js', 'test/cart.js']],
    ['- [src/a.ts](https://example.com/a) — totals\n- src/my\\_file.py', ['src/a.ts', 'src/my_file.py']],
    ['| Layer | Path |\n| --- | --- |\n| Backend | src/a.ts |', ['src/a.ts']],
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
    ['src/**/*.css', 'src/**/*.js', false],
    ['**/*.yml', '.github', true],
    ['lib/chart.js/**/*.ts', 'lib/chart.js', true],
    ['app/[id]/page.tsx', 'app/cart/page.tsx', false],
    ['app/[id]/page.tsx', 'app/[id]', true],
    ['src/{a,b}.js', 'src/b.js', true],
  ])('%s and %s overlap: %s', (a, b, expected) => {
    expect([overlap([a], [b]), overlap([b], [a])]).toEqual([expected, expected]);
  });
});
