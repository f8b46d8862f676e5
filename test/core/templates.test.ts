import { describe, expect, it } from 'vitest';
import { planOf } from '../../src/core/schedule/plan.js';
import { scenariosOf } from '../../src/core/spec/claims.js';
import { bodyLinks } from '../../src/core/spec/links.js';
import { readEpic } from '../../src/core/spec/tree.js';
import { present } from '../fixtures/present.js';
import { fill } from '../fixtures/templates.js';
import { epicOf, feature, issue } from './issues.js';

const TOTAL = 'As a shopper, I want a total so that I know what I’ll pay';
const COUPON = 'As a shopper, I want coupons so that I pay less';
const scenario = (claim: string) =>
  `Scenario: ${claim}\n  Given a cart named "mine" — with 2 items\n  Then it is priced`;
const TRACES = [
  { number: 10, position: 'Skeleton', story: TOTAL, claim: 'A cart adds up', areas: 'src/cart.js', base: 'none' },
  {
    number: 11,
    position: 'Extension',
    story: COUPON,
    claim: "Coupon 'TEN' — a tenth off",
    areas: 'src/coupon.js',
    base: 'Trace #10',
  },
  {
    number: 12,
    position: 'Deepening',
    story: TOTAL,
    claim: 'Order #7 ships',
    areas: 'src/ship.js, test/ship/',
    base: 'Trace #10',
  },
  {
    number: 13,
    position: 'Deepening',
    story: COUPON,
    claim: 'Free shipping',
    areas: 'test/ship/free.js',
    base: 'Trace #11',
  },
];

function typed(retype: (body: string) => string) {
  const stories = [TOTAL, COUPON].map((story, index) => {
    const gherkin = TRACES.filter((trace) => trace.story === story).map(({ claim }) => scenario(claim));
    return fill('story', {
      n: index + 1,
      name: `Part ${index}`,
      story,
      criterion: 'It is right',
      gherkin: gherkin.join('\n\n'),
    });
  });
  const plan = TRACES.map(
    ({ number, position, claim }, index) => `${index + 1}. [ ] ☄️ ${position} — more (claims: "${claim}") #${number}`,
  );
  const traces = TRACES.map((trace) =>
    issue(
      trace.number,
      'trace',
      retype(fill('trace', { ...trace, feature: 2, gherkin: scenario(trace.claim), routes: 'GET /cart' })),
      {
        labels: ['trace', 'designed'],
      },
    ),
  );
  const body = fill('feature', { stories: stories.join('\n'), plan: plan.join('\n'), mode: 'trunk' });
  const children = [issue(2, 'feature', retype(body), { children: traces.reverse() })];
  const epic = fill('epic', { context: 'Ordering', goal: 'Shoppers order alone.', features: '- [ ] Pricing #2' });
  return readEpic(issue(1, 'epic', retype(epic), { children }), 'staged');
}

describe('filled templates', () => {
  it.each<[string, (body: string) => string]>([
    ['no change', (body) => body],
    ['CRLF', (body) => body.replaceAll('\n', '\r\n')],
    ['deeper headings in capitals', (body) => body.replace(/^#+ .*/gm, (line) => `#${line.toUpperCase()}`)],
    ['headings of one level', (body) => body.replace(/^#+ /gm, '## ')],
    ['numbered headings with colons', (body) => body.replace(/^## (\w.*)/gm, '## 1. $1:')],
    ['bold lines for the lowest headings', (body) => body.replace(/^#### (.*)/gm, '**$1**')],
    ['lower case throughout', (body) => body.toLowerCase()],
    ['star bullets', (body) => body.replace(/^- /gm, '* ')],
    ['bullets for the plan', (body) => body.replace(/^\d\. /gm, '- ')],
    ['bold field names', (body) => body.replace(/^- (\w[\w ]*):/gm, '- **$1:**')],
    ['curly quotes', (body) => body.replace(/"(.*?)"/g, '“$1”').replace(/'(.*?)'/g, '‘$1’')],
    [
      'curly quotes and hyphens in the Feature alone',
      (body) => (body.includes('Trace Plan') ? body.replace(/"(.*?)"/g, '“$1”').replaceAll('—', '-') : body),
    ],
    ['other dashes', (body) => body.replaceAll('—', '--')],
    ['no emoji', (body) => body.replace(/\p{Extended_Pictographic}\ufe0f? ?/gu, '')],
    ['more leftover comments', (body) => body.replace(/^(## \w.*)$/gm, '$1\n\n## <!-- Builds on #13, src/cart.js -->')],
    ['paths in backticks', (body) => body.replace(/(src|test)\/[\w./]+/g, '`$&`')],
    ['paths with ./', (body) => body.replace(/(src|test)\/[\w./]+/g, './$&')],
    ['numbers before the position', (body) => body.replace(/☄️ (\w+ — .*) (#\d+)$/gm, '☄️ $2 $1')],
    ['numbers after a dash', (body) => body.replace(/\) (#\d+)$/gm, ') — Trace $1')],
    ['remarks under the items', (body) => body.replace(/\) #\d+$/gm, '$&\n   - as agreed in #99')],
    ['plain claims', (body) => body.replace('- Scenario: ', '- ')],
    ['claims with identities', (body) => body.replace(/- Scenario: (.*)/, '- @S-0007 — $1 (sha:ab12cd)')],
    ['a spine in prose', (body) => body.replace(/- Position: (\w+)\n- Builds on: (.*)/, '$1 — builds on $2.')],
    ['a context begun in the empty heading', (body) => body.replace(/## <!-- Name.*/, '$& Sales')],
    ['a context typed into the empty heading', (body) => body.replace(/## <!-- Name.*\n\nOrdering/, '## Ordering')],
  ])('give the same plan with %s', (_, retype) => {
    const epic = typed(retype);
    expect(planOf(epic)).toEqual({
      findings: [],
      notes: [],
      features: [{ number: 2, delivery: 'trunk', subPhases: [[10], [11, 12], [13]] }],
    });
    expect(epic.features[0]?.traces.map(({ areas, buildsOn }) => [areas, buildsOn])).toEqual([
      [['src/cart.js'], []],
      [['src/coupon.js'], [10]],
      [['src/ship.js', 'test/ship'], [10]],
      [['test/ship/free.js'], [11]],
    ]);
  });
});

it('finds the gaps of untouched templates, and takes no blank for content', () => {
  const traces = [issue(10, 'trace', fill('trace')), issue(11, 'task', fill('task'))];
  const children = [issue(2, 'feature', fill('feature'), { children: traces })];
  const plan = planOf(readEpic(issue(1, 'epic', fill('epic'), { children }), 'staged'));
  expect(plan.features).toEqual([{ number: 2, delivery: 'staged', subPhases: [[10]] }]);
  expect(plan.findings.map(({ message }) => message)).toEqual([
    '#1 has no Goal.',
    '#1 has no Bounded Context.',
    '#2 has no Acceptance Criteria.',
    '#2 has no Trace Plan.',
    '#2 has no Gherkin scenario.',
    '#2 has no Skeleton among its Traces.',
    '#11 is a Task with no readable scenario under Gherkin, so it is left to a person.',
    '#10 has no Story.',
    '#10 has no Scenario Claim.',
  ]);
});

describe('older Tasks', () => {
  const task = (number: number, claim: string, rest = {}) =>
    issue(
      number,
      'task',
      fill('task', { story: 'Totals', areas: `src/${number}.js`, request: '{"id": 1}', gherkin: scenario(claim) }),
      rest,
    );
  const old = (...children: ReturnType<typeof task>[]) =>
    epicOf(issue(2, 'feature', '## Acceptance Criteria\n\n- It adds up', { children }));

  it("are Traces when they have their own Gherkin, and otherwise a person's", () => {
    const blockers = [{ name: '#11', number: 11, state: 'open' }];
    const epic = old(task(10, 'One', { blockers }), task(11, 'Two'), issue(12, 'task', 'Order the signs.'));
    const [built] = epic.features;
    expect(planOf(epic)).toMatchObject({ findings: [], features: [{ subPhases: [[11], [10]] }] });
    expect(planOf(epic).notes).toContain('Left to people, and their parents stay open until they close: #12.');
    expect(scenariosOf(present(built), present(present(built).traces[0])).map(({ text }) => text)).toEqual([
      scenario('One'),
    ]);
  });

  it('may not share the name of a scenario', () => {
    expect(planOf(old(task(10, 'One'), task(11, 'one'))).findings).toEqual([
      { kind: 'contradiction', issues: [10, 11, 2], message: 'More than one scenario of #10, #11 is named `One`.' },
    ]);
  });
});

describe('Gherkin', () => {
  const read = (...blocks: string[]) =>
    present(
      epicOf(feature(2, 10, [], { body: blocks.map((block) => `\`\`\`gherkin\n${block}\n\`\`\``).join('\n\n') }))
        .features[0],
    );

  it('keeps tags and Examples with their scenario, under each Background that applies', () => {
    const [shop, member] = ['Background:\n  Given a shop', 'Background:\n  Given a member'];
    const outline = '@slow\nScenario Outline: Buy <n>\n  When I buy <n>\n  @few\n  Examples:\n    | n |\n    | 1 |';
    const last = '@new\nExample: Points\n  Then I earn points';
    expect(read(`Feature: Cart\n${shop}\n${outline}\n\nRule: Members\n${member}\n${last}`).scenarios).toMatchObject([
      { name: 'Buy <n>', text: `${shop}\n\n${outline}` },
      { name: 'Points', text: `${shop}\n\n${member}\n\n${last}` },
    ]);
    expect(read(shop, last).scenarios).toMatchObject([{ text: `${shop}\n\n${last}` }]);
  });

  it.each([
    ['# language: de\nFunktionalität: Korb\nSzenario: Summe\n  Angenommen ein Korb', 'Summe'],
    ['Scénario : Total\n  Soit un panier', 'Total'],
    ['シナリオ: 合計\n  前提カートがある', '合計'],
    ['Scenario: Somma\n  Dato un carrello', 'Somma'],
  ])('reads %j', (block, name) => {
    expect(read(block).scenarios).toEqual([
      { name, text: expect.any(String), steps: block.split('\n').at(-1)?.trim() },
    ]);
  });

  it('reads a block with no language only if it has steps', () => {
    const body = '```\nexample: 5\n```\n\n```\nScenario: A\n  Given a file\n    """\n    feature: on\n    """\n```';
    expect(epicOf(feature(2, 10, [], { body })).features[0]?.scenarios).toMatchObject([{ name: 'A' }]);
  });

  it('names the line that it cannot read', () => {
    expect(read('Scenario: A\n  Given a cart\n  Whem I pay').gherkinErrors).toEqual(['Whem I pay']);
  });
});

it.each([
  [
    'Blocked by #5, #6 and other/lib#7. Blocks #8.',
    [{ number: 5 }, { number: 6 }, { repository: 'other/lib', number: 7 }],
  ],
  ['- **Depends on:** https://github.com/Acme/shop/issues/5', [{ number: 5 }]],
  ['Depends on:\n\n- #5\n- Feature #6\n\nSee #7', [{ number: 5 }, { number: 6 }]],
  ['## Blocked by\n\n- [ ] #5 (the schema)', [{ number: 5 }]],
  ['Blocked by: none, though #5 is related', []],
  ['The price depends on #5.\n\n> Blocked by #6\n\n```\nBlocked by #7\n```\n<!-- Blocked by #8 -->', []],
  ['## Trace Plan\n\n1. Skeleton #10\n   - Depends on #11', []],
])('reads the blockers in %j', (body, blockers) => {
  expect(bodyLinks(issue(2, 'feature', body, { repository: 'acme/shop' })).blockers).toEqual(blockers);
});
