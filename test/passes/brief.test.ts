import { expect, it } from 'vitest';
import { buildBrief } from '../../src/report/brief.js';
import { epicOf, feature } from '../core/issues.js';

it("carries people's answers on the Trace and its Feature, however long the issue is", () => {
  const part = feature(2, 10, [{}]);
  part.children[0]!.body += 'A line of the issue.\n'.repeat(10_000);
  const epic = epicOf(part);
  const [cart] = epic.features;
  const items = {
    2: { answers: [{ question: 'Which currency?', answer: 'Euros' }] },
    10: { answers: [{ question: 'Round up?', answer: 'No, down' }] },
    11: { answers: [{ question: 'Elsewhere?', answer: 'Yes' }] },
  };
  const brief = buildBrief(epic, cart!, cart!.traces[0]!, { items });
  expect(brief.split("# People's answers\n\n")[1]).toBe('- `Round up?`: No, down\n- `Which currency?`: Euros');
  expect(brief.length).toBeLessThan(90_000);
});
