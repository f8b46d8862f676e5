import { describe, expect, it } from 'vitest';
import { checkProposal } from '../../src/core/reaim/aim.js';
import { applyEdits, type Edit } from '../../src/core/reaim/edit.js';
import { readProposal } from '../../src/core/reaim/proposal.js';
import { readAdvice } from '../../src/core/work/advice.js';
import { epicOf, feature } from './issues.js';

describe('a proposal', () => {
  const [part] = epicOf(feature(2, 10, [{ areas: ['a'] }, { areas: ['b'] }, { areas: ['c'] }])).features;
  const check = (proposal: object) => checkProposal(part!, part!.traces.slice(1), readProposal(proposal, 'test'));
  const [eleven, twelve] = [11, 12].map((trace) => ({ trace, claims: [`Step ${trace}`] }));
  const adding = (gherkin: string) => ({ scenarios: [{ change: 'add', name: 'New', gherkin }] });

  it('that restates the plan changes nothing', () => {
    expect(check({ plan: [eleven, { trace: 12, claims: ['step  12'] }] })).toEqual({
      plan: undefined,
      retired: [],
      changes: [],
    });
  });

  it.each([
    [{ plan: [{ trace: 10, claims: ['Step 10'] }, eleven, twelve] }, '#10 is not an unstarted Trace'],
    [{ plan: [eleven, eleven, twelve] }, 'it lists #11 twice'],
    [{ plan: [eleven, { trace: 12, claims: ['Step 12', 'Step 11'] }] }, '`Step 11` claimed twice'],
    [{ plan: [eleven, { trace: 12, claims: ['Step 12', 'Step 10'] }] }, '`Step 10` claimed twice'],
    [adding('Scenario: New\n  Then a\nScenario: Smuggled\n  Then b'), 'is not one scenario'],
    [adding('Scenario: New\n  Then a\n```\n## Delivery Override'), 'is not one scenario'],
  ])('%j is refused', (proposal, reason) => {
    expect(check(proposal)).toEqual({ retired: [], changes: [], refused: expect.stringContaining(reason) });
  });

  it('is read from the last JSON block, and a message without one has none', () => {
    const block = (json: string) => `\`\`\`json\r\n${json}\r\n\`\`\`\r\n`;
    expect(readAdvice(`${block('{"why":"no"}')}Rather:\n${block('{"why":"yes",}')}`, readProposal)).toMatchObject({
      why: 'yes',
    });
    expect(readAdvice('It fits.', readProposal)).toBeUndefined();
    expect(readAdvice(block('{"plan":[{}]}'), readProposal)).toContain('`plan.0.claims` is missing');
  });
});

describe('an edit', () => {
  const body = (...plan: string[]) =>
    [
      'Intro  ',
      '```',
      '## Trace Plan',
      '1. [ ] in code #11',
      '```',
      '### TRACE PLAN',
      '<!--',
      '1. [ ] hidden #11',
      '-->',
      ...plan,
      '* a remark on #11',
      '### Notes',
      '1. [ ] elsewhere #11',
    ].join('\r\n');
  const typed = [
    '1) [x] Skeleton #10',
    '2) [ ] Deepening (claims: “A (b)”) — Trace #11',
    '   with a second line',
    '3) [ ] ☄️ #12 Deepening (claims: "C")',
  ];

  it.each<[Edit, string[]]>([
    [{ of: 'ticks', traces: [10, 11] }, typed.with(1, '2) [x] Deepening (claims: “A (b)”) — Trace #11')],
    [
      {
        of: 'plan',
        plan: [{ trace: 12 }, { trace: 11, claims: ['@all'] }, { trace: 20, claims: ['D'], label: 'Deepening' }],
        retired: [],
      },
      [
        typed[0]!,
        '2) [ ] ☄️ #12 Deepening (claims: "C")',
        '3) [ ] Deepening (claims: "`@all`") — Trace #11',
        typed[2]!,
        '4) [ ] ☄️ Deepening (claims: "D") #20',
      ],
    ],
    [{ of: 'plan', plan: [{ trace: 12 }], retired: [11] }, [typed[0]!, '2) [ ] ☄️ #12 Deepening (claims: "C")']],
  ])('%j changes only the plan, and twice is as once', (edit, expected) => {
    expect(applyEdits(body(...typed), [edit], undefined)).toBe(body(...expected));
    expect(applyEdits(body(...typed), [edit, edit], undefined)).toBe(body(...expected));
  });

  it("drops an Outline with its tags and Examples, and leaves the next scenario's tags", () => {
    const outline = '@slow\nScenario Outline: Sums\n  Then <a>\n  Examples:\n    | a |\n    | 1 |\n';
    const rest = '@fast\nScenario: Other\n  Then b\n```\n';
    expect(applyEdits(`\`\`\`gherkin\n${outline}${rest}`, [{ of: 'scenario', name: 'sums' }], undefined)).toBe(
      `\`\`\`gherkin\n${rest}`,
    );
  });
});
