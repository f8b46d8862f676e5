import { describe, expect, it } from 'vitest';
import { absentFrom, expectedPaths } from '../../src/core/preflight/codebase.js';
import { blockersOf } from '../../src/core/schedule/blockers.js';
import { planOf } from '../../src/core/schedule/plan.js';
import { scenariosOf } from '../../src/core/spec/claims.js';
import { type Issue, kindOf } from '../../src/core/spec/issue.js';
import { type Epic, readEpic } from '../../src/core/spec/tree.js';
import { present } from '../fixtures/present.js';
import { epicBody, featureBody, type StorySpec, traceBody, type TraceSpec } from '../fixtures/specs.js';
import { blockedBy, epicOf, feature, issue } from './issues.js';

const kinds = (epic: Epic, ...others: Epic[]) =>
  planOf(epic, others).findings.map(({ kind, issues }) => [kind, issues]);
const messages = (epic: Epic) => planOf(epic).findings.map(({ message }) => message);

const story = (name: string, ...scenarios: string[]): StorySpec => ({
  name,
  story: `As a shopper, I want ${name} so that I am glad`,
  scenarios: scenarios.map((one) => ({ name: one, steps: [`Given ${name}`] })),
});
const of = (name: string, position: TraceSpec['position'], ...claims: string[]): TraceSpec => ({
  story: story(name).story,
  position,
  claims,
});

function told(stories: StorySpec[], traces: TraceSpec[]): Epic {
  const plan = traces.map(({ claims, position }, index) => ({ issue: 10 + index, claims, position }));
  const children = traces.map((trace, index) => issue(10 + index, 'trace', traceBody(trace)));
  return epicOf(issue(2, 'feature', featureBody({ stories, plan }), { children }));
}

describe('claims', () => {
  const two = [story('totals', 'A', 'B'), story('coupons', 'C', 'D')];

  it('reports a claim that the Feature lacks, and the scenario left without one', () => {
    expect(kinds(epicOf(feature(2, 10, [{ claims: ['Something else'] }])))).toEqual([
      ['contradiction', [10, 2]],
      ['partition', [2]],
    ]);
  });

  it('reports a scenario claimed twice, in the same words whatever the order of the plan', () => {
    const twice = feature(2, 10, [{}, {}, { claims: ['Step 11', 'Step 12'] }]);
    const { findings } = planOf(epicOf(twice));
    expect(findings).toEqual([
      { kind: 'partition', issues: [11, 12, 2], message: expect.stringContaining('#11, #12') },
    ]);
    const body = twice.body.replace(/#1[12]/g, (link) => (link === '#11' ? '#12' : '#11'));
    expect(planOf(epicOf({ ...twice, body })).findings).toEqual(findings);
  });

  it("reports a claim on another story's scenario", () => {
    expect(kinds(told(two, [of('totals', 'Skeleton', 'A'), of('coupons', 'Extension', 'B', 'C', 'D')]))).toEqual([
      ['partition', [11, 2]],
    ]);
  });

  it('tells two scenarios of one name apart by their stories, and reports it when it cannot', () => {
    const stories = [story('totals', 'Usual'), story('coupons', 'Usual')];
    const epic = told(stories, [of('totals', 'Skeleton', 'Usual'), of('coupons', 'Extension', 'Usual')]);
    const [built] = epic.features;
    expect(kinds(epic)).toEqual([]);
    expect(scenariosOf(present(built), present(present(built).traces[1])).map(({ steps }) => steps)).toEqual([
      'Given coupons',
    ]);
    expect(kinds(told([story('totals', 'Usual', 'usual')], [of('totals', 'Skeleton', 'Usual')]))).toEqual([
      ['contradiction', [10, 2]],
    ]);
  });

  it.each([
    ['Given   totals', []],
    ['Given no totals', [['contradiction', [10, 2]]]],
  ])('compares a synced copy that says %j', (step, found) => {
    const synced = { feature: 2, scenarios: [{ name: 'A', steps: [step] }] };
    expect(kinds(told([story('totals', 'A')], [{ ...of('totals', 'Skeleton', 'A'), synced }]))).toEqual(found);
  });

  it.each<[TraceSpec['position'][], string]>([
    [['Skeleton', 'Deepening', 'Deepening'], '#2 has no Extension for the story `coupons`.'],
    [['Skeleton', 'Extension', 'Extension'], '#2 has more than one Extension for the story `coupons`: #11, #12.'],
    [['Skeleton', 'Deepening', 'Extension'], '#2 deepens the story `coupons` before its Extension, #12.'],
    [['Skeleton', 'Extension', 'Skeleton'], '#2 has more than one Skeleton: #10, #12.'],
    [['Extension', 'Skeleton', 'Deepening'], '#2 does not begin its Trace Plan with its Skeleton, #11.'],
  ])('reports the spine %j', ([first, second, third], message) => {
    expect(
      messages(told(two, [of('totals', first, 'A', 'B'), of('coupons', second, 'C'), of('coupons', third, 'D')])),
    ).toEqual([message]);
  });

  it('reports a story without Gherkin, and an unticked item without an issue', () => {
    const body = featureBody({ stories: [story('totals', 'Step 10'), story('coupons')], plan: [{ issue: 10 }, {}] });
    const gap = '#2 has no Gherkin scenario for the story `coupons`.';
    expect(messages(epicOf(feature(2, 10, [{}], { body })))).toEqual([
      gap,
      '#2 links none of its own Traces in item 2 of its Trace Plan.',
    ]);
    expect(messages(epicOf(feature(2, 10, [{}], { body: body.replace('2. [ ]', '2. [x]') })))).toEqual([gap]);
  });
});

describe('dependencies', () => {
  const epic = (number: number, children: Issue[], rest = {}) =>
    readEpic(issue(number, 'epic', epicBody(), { children, ...rest }), 'staged');

  it("counts a link between two Features' Traces in the cycle check, and says where it is", () => {
    expect(planOf(epicOf(feature(5, 10, [{ buildsOn: [20] }]), feature(6, 20, [{}], blockedBy(5)))).findings).toEqual([
      {
        kind: 'circular-dependency',
        issues: [5, 6],
        message: 'These wait for each other: #5 → #6 → #5, because #10 waits for #20.',
      },
    ]);
  });

  it('finds a cycle that leads through the whole of another Epic', () => {
    const other = epic(3, [feature(6, 20, [{}]), feature(7, 30, [{}], blockedBy(10))]);
    expect(kinds(epicOf(feature(5, 10, [{}], blockedBy(3))), other)).toEqual([
      ['circular-dependency', [5, 7]],
      ['unresolved-dependency', [5, 3]],
    ]);
  });

  it('finds one where a Feature waits for its own Epic, or a Skeleton for its sibling', () => {
    expect(kinds(epicOf(feature(5, 10, [{}], blockedBy(1))))).toEqual([['circular-dependency', [5]]]);
    expect(messages(epicOf(feature(5, 10, [{ buildsOn: [11] }, {}])))).toEqual([
      'These wait for each other: #10 → #11 → #10, because #10 is the Skeleton.',
    ]);
  });

  it("passes an Epic's blockers down, but not those that are its own children", () => {
    const rolledUp = epic(1, [feature(5, 10, [{}]), feature(6, 20, [{}])], blockedBy(5, 6, 99));
    expect(rolledUp.features.map((one) => blockersOf(rolledUp, one).map(({ name }) => name))).toEqual([
      ['#99'],
      ['#99'],
    ]);
  });

  it('reports an outside blocker unless it was completed, with the Trace that has it first', () => {
    const blocked = feature(2, 10, [{}, {}]);
    present(blocked.children[1]).blockers = [
      { name: '#97', number: 97, state: 'done' },
      { name: '#98', number: 98, state: 'dropped' },
      { name: 'other/lib#4', state: 'open' },
    ];
    expect(kinds(epicOf(blocked))).toEqual([
      ['unresolved-dependency', [11, 2, 98]],
      ['unresolved-dependency', [11, 2]],
    ]);
  });
});

describe('the codebase', () => {
  const TREE = ['src', 'src/cart', 'src/cart/total.js'];

  function check(approach: string, featureAreas: string[] = [], areas = ['src/new.js', 'web/']) {
    const one = feature(2, 10, [{ areas }, { areas: ['lib/later.js'] }]);
    present(one.children[0]).body += `\n## Technical Approach\n\n- ${approach}`;
    one.body += `\n## Impacted Areas\n\n${featureAreas.map((area) => `- ${area}`).join('\n')}`;
    const epic = epicOf(one);
    return { ...epic, absent: absentFrom(TREE, expectedPaths(epic, [epic])) };
  }

  it.each([
    'Extend `src/cart/total.js`, then cart/total.js:12 again.',
    'Call src/new.js from web/pages/cart.html and `lib/later.js`.',
    'Create src/tax/rates.js. Read src/tax/rates.js at start.',
    'Use Node.js and/or React/Next.js with @scope/pkg/index.js, dist/cli.js and example.com/a.html.',
    'Serve GET /cart/items.json and /health/live.json, as https://example.com/a/b.html says.',
  ])('has no quarrel with %j', (approach) => {
    expect(kinds(check(approach, ['src/cart/**', 'src/cart/total', 'src/tax/ (new)', 'Checkout', 'lib/']))).toEqual([]);
  });

  it('reports what is taken to exist and is neither there nor to be created', () => {
    expect(kinds(check('Extend `src/legacy/add.js`.', ['billing/']))).toEqual([
      ['codebase-mismatch', [2]],
      ['codebase-mismatch', [10]],
    ]);
    const marked = check('None', [], ['src/gone.js` (existing), `src/new.js']);
    expect(messages(marked)).toEqual([expect.stringContaining('#10 names `src/gone.js`')]);
  });

  it("only notes a Feature's missing area while one of its Traces names none", () => {
    expect(planOf(check('None', ['billing/'], []))).toMatchObject({
      findings: [],
      notes: expect.arrayContaining(['#2 names `billing`, which is not on the target branch yet.']),
    });
  });
});

it.each([
  [undefined, 'epic', 'feature'],
  ['types', 'feature', 'feature'],
  ['labels', 'epic', undefined],
] as const)('tells kinds apart under the classification %s', (classification, both, typeOnly) => {
  expect([['epic'], []].map((labels) => kindOf({ labels, type: 'Feature', classification }))).toEqual([both, typeOnly]);
  expect(kindOf({ labels: ['trace'], classification })).toBe('trace');
});
