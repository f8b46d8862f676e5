import { expect, it } from 'vitest';
import { buildBrief } from '../../src/report/brief.js';

it("carries people's answers on the Trace and its Feature, however long the issue is", () => {
  const trace = { number: 10, title: 'Pay', claims: [], body: 'A line of the issue.\n'.repeat(10_000) };
  const items = {
    2: { answers: [{ question: 'Which currency?', answer: 'Euros' }] },
    10: { answers: [{ question: 'Round up?', answer: 'No, down' }] },
    11: { answers: [{ question: 'Elsewhere?', answer: 'Yes' }] },
  };
  const brief = buildBrief({ goal: '' }, { number: 2, title: 'Cart', scenarios: [] }, trace, { items });
  expect(brief.split("# People's answers\n\n")[1]).toBe('- `Round up?`: No, down\n- `Which currency?`: Euros');
  expect(brief.length).toBeLessThan(90_000);
});
