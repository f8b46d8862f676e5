import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { gaps } from '../../src/core/preflight/completeness.js';
import { readEpic } from '../../src/core/spec/tree.js';
import { ISSUE_TEMPLATES } from '../../src/report/starter/issue-templates.js';
import { issue } from '../core/issues.js';

/** An Epic, a Feature and a Trace, opened from the templates as GitHub would. */
function filed(fill: (body: string) => string) {
  const open = (number: number, name: string, ...children: ReturnType<typeof issue>[]) => {
    const [, front = '', body = ''] = ISSUE_TEMPLATES[name]?.split('---\n') ?? [];
    return issue(number, parse(front).labels.toLowerCase(), fill(body), { children });
  };
  return readEpic(open(1, 'epic', open(2, 'feature', open(3, 'trace'))), 'staged');
}

it('reads the templates, once filled in, with nothing missing', () => {
  const values: Record<string, string> = {
    "a Feature's issue": '#2',
    "a Trace's issue": '#3',
    scenario: 'A cart adds up',
    position: 'Skeleton',
  };
  const epic = filed((body) =>
    body
      .replace(/\{\{(.*?)\}\}/g, (_, name: string) => values[name] ?? 'some words')
      .replace(/^ {2}(Given|When|Then)$/gm, '$& a step')
      .replace(/^-$/m, '- src/cart.js'),
  );
  expect(gaps(epic)).toEqual([]);
  expect(epic).toMatchObject({
    breakdown: [2],
    features: [{ plan: [3], traces: [{ claims: ['A cart adds up'], position: 'skeleton', areas: ['src/cart.js'] }] }],
  });
});

it('takes no blank for content', () => {
  const epic = filed((body) => body);
  expect(epic).toMatchObject({
    goal: '',
    features: [{ scenarios: [], stories: [], items: [], traces: [{ story: '', claims: [], areas: [] }] }],
  });
});
