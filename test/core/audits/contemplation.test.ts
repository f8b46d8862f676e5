import { describe, expect, test } from 'vitest';
import { contemplate, type Question } from '../../../src/core/audits/contemplation.js';
import { gapsOf } from '../../../src/core/goals/gaps.js';
import { readGoals } from '../../../src/core/goals/goals.js';
import { questionFinding } from '../../../src/report/audit.js';

const FORM = '### Answer signal\r\n\r\n- [ ] the payment provider is chosen\r\n\r\n### Required git artifact\r\n\r\n';
const CHOSEN = 'The payment provider is Stripe.';
const LOG = '<!-- PLATE-CONTEMPLATION:BEGIN -->\nSeen.\n<!-- PLATE-CONTEMPLATION:END -->';

const block = (text: string, before = '') =>
  `<!-- PLATE-ANSWER:BEGIN -->\r\nQuestion: 7\r\nAnswered by: @ann\r\n${before}Answer: ${text}\r\n<!-- PLATE-ANSWER:END -->`;

function sweep(comments: string[], more: Partial<Question> = {}, gaps: string[] = []) {
  const remarks = comments.map((body, index) => ({ id: index + 1, at: '2027-01-01T00:00:00.000Z', body }));
  const question = { number: 7, body: `${FORM}_No response_`, reopened: false, remarks, logs: remarks, ...more };
  return contemplate(question, (path) => path === 'docs/payments.md', new Set(gaps));
}

describe('what is an answer', () => {
  test.each([block(CHOSEN), `Answer: ${CHOSEN}`, `**Answer:** ${CHOSEN}`, `## Answer\r\n${CHOSEN}`])('%j', (text) => {
    expect(sweep([text])).toMatchObject({ closes: true, missing: [] });
  });

  test.each([
    ['talk', 'The payment provider matters, and we should ask Bob about it.'],
    ['a quotation', block(CHOSEN).replace(/^/gm, '> ')],
    ['an example', `\`\`\`\n${block(CHOSEN)}\n\`\`\``],
    ['an empty block', block('')],
    ['a command', `/plate answer 1 ${CHOSEN}`],
  ])('%s is none', (_, text) => {
    expect(sweep([text])).toBeUndefined();
  });
});

describe('closing', () => {
  test.each([
    ['another subject', ['Answer: Bananas.'], {}],
    ['a doubt', ['Answer: No payment provider has been chosen yet.'], {}],
    ['a question back', ['Answer: Which payment provider?'], {}],
    ['a revised answer', [block(CHOSEN), block('Bananas.', 'Revision of: 1\n')], {}],
    ['an artifact that is not committed', [block(CHOSEN)], { body: `${FORM}docs/research/gone.md` }],
    ['an item whose file is absent', [block('See docs/gone.md')], { body: '## Answer signal\n- [ ] `docs/gone.md`' }],
    ['a reopened Question', [block(CHOSEN)], { reopened: true }],
    ["an outsider's Question", [block(CHOSEN)], { body: undefined }],
  ])('waits on %s', (_, comments, more) => {
    expect(sweep(comments, more)?.closes).toBe(false);
  });

  test.each([
    ['its artifact is committed', [block(CHOSEN)], `${FORM}\`docs/payments.md\``],
    ['every item is ticked', [], FORM.replace('[ ]', '[x]')],
    ['it has an answer and no signal', ['Answer: Yes.'], 'Do we ship abroad?'],
    ['its follow-up is linked', ['Answer: See #9.'], '## Answer signal\n- [ ] follow-up issues are linked'],
  ])('happens when %s', (_, comments, body) => {
    expect(sweep(comments, { body })?.closes).toBe(true);
  });

  test("the audit's own Questions close by the page or by an answer", () => {
    const gaps = gapsOf(readGoals('Goals.md', '## Open questions\n- Is `docs/x.md` true?'));
    const keys = gaps.map(({ key }) => key);
    const bodies = gaps.map((gap) => questionFinding(gap, 'docs/payments.md').body);
    const [section, open] = [{ body: bodies[0] }, { body: bodies.at(-1) }];
    expect(sweep(['Answer: To sell.'], section, keys)?.closes).toBe(false);
    expect(sweep([], section)?.closes).toBe(true);
    expect(sweep([], open)).toBeUndefined();
    expect(sweep(['Answer: Yes.'], open, keys)?.closes).toBe(true);
  });
});

describe('follow-ups', () => {
  const ACTION = 'We need to add refunds to the cart.';
  const types = (...comments: string[]) => sweep(comments)?.followUps.map(({ type }) => type);

  test('are typed, and three at most', () => {
    const text = `${ACTION}\n- Investigate the fees abroad\n- We should design a receipt.\n- Add a second provider too`;
    expect(types(block(text))).toEqual(['Feature', 'Research', 'Design']);
  });

  test.each([
    ['a refusal', [block('We should not add refunds to the cart.')]],
    ['an action that has its issue', [block('We need to add refunds, see #9.')]],
    ['an answer that PLATE has contemplated', [block(ACTION), LOG]],
    ['one that says so itself', [block(`${ACTION}\nAgent actions triggered: Created: #9`)]],
  ])('do not come from %s', (_, comments) => {
    expect(types(...comments)).toEqual([]);
  });

  test('come from an answer after the last contemplation', () => {
    expect(types(block(CHOSEN), LOG, block(ACTION))).toEqual(['Feature']);
  });
});
