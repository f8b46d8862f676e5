import { expect, it } from 'vitest';
import { openWith, review, suggestion } from '../upkeep/reviews.js';
import { withProcedures } from './chores.js';

it("runs feedback and cost procedures in PLATE's shape, whose token limits are too small for an agent", async () => {
  const usual = { risk_level: 'Low', log_to: '.agentic/autonomy/runs/', max_tokens_per_run: 3000, requires: [] };
  const story = await withProcedures(
    [
      {
        id: 'feedback-integration',
        cadence: 'nightly',
        ...usual,
        steps: [{ tool: 'plate_pr_babysit_all', args: { act: true } }],
      },
      {
        id: 'cost-rollup',
        cadence: 'weekly',
        ...usual,
        steps: [{ tool: 'plate_costs', args: { epic_label: null } }, { action: 'update_costs_md' }],
      },
    ],
    { engine: { agent: 'claude' } },
  );
  const { admin, writer } = story.github;
  review(admin, openWith(story, 'words', { 'a.txt': 'a\n', 'b.txt': 'b\n' }), [
    { path: 'a.txt', line: 1, body: suggestion('A') },
    { path: 'b.txt', line: 1, body: 'Shout it.' },
  ]);
  const { number } = writer.createIssue({ title: 'Which currency?', labels: ['Question'] });
  writer.comment(number, '=== USAGE REPORT ===\ntokens: 1234\ncost: $0.50');
  writer.updateIssue(number, { state: 'closed' });

  const { runs, orders } = await story.tick();
  expect([runs.map(({ result }) => result), orders]).toEqual([['applied', 'applied'], []]);
  expect(runs.flatMap(({ lines }) => lines).join()).toContain(
    'limit of 3,000 tokens is too small for one agent request',
  );
  expect(writer.file('a.txt', 'words')).toBe('A\n');
  expect(writer.file('.agentic/COSTS.md', 'plate/costs')).toContain('| 1234 |');
});
