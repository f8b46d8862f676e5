// Each cell of the risk matrix, by what the engine does. What is expected is written out, and not read from its table.
import { expect, it } from 'vitest';
import { fragment, GOALS, PAGE } from '../fixtures/goals.js';
import { merged, offer } from './merging/offers.js';
import { withProcedures } from './procedures/chores.js';
import { openWith, resolved, review, suggestion } from './upkeep/reviews.js';

const RISKS = ['low', 'medium', 'high', 'critical'];
const nightly = (id: string, tool: string, args = {}, risk = 'low') => ({
  id,
  cadence: 'nightly',
  risk_level: risk,
  steps: [{ tool, args }],
});

it.each([
  ['off', { merging: [], babysitting: [], audits: undefined, planning: [], procedures: [], delegation: [] }],
  [
    'low',
    {
      merging: ['low'],
      babysitting: ['suggestion'],
      audits: 'dry-run, 0 issues',
      planning: ['draft'],
      procedures: ['low'],
      delegation: ['low'],
    },
  ],
  [
    'medium',
    {
      merging: ['low', 'medium'],
      babysitting: ['suggestion', 'repair', 'resolved'],
      audits: 'applied, 2 issues',
      planning: ['draft'],
      procedures: ['low', 'medium'],
      delegation: ['low', 'medium'],
    },
  ],
  [
    'high',
    {
      merging: ['low', 'medium', 'high'],
      babysitting: ['suggestion', 'repair', 'resolved'],
      audits: 'applied, 2 issues',
      planning: ['draft', 'stubs'],
      procedures: ['low', 'medium', 'high'],
      delegation: ['low', 'medium', 'high'],
    },
  ],
])('at `%s` does what its row allows, and no more', async (tolerance, row) => {
  const story = await withProcedures(
    [
      {
        id: 'a-audit',
        cadence: 'nightly',
        risk_level: 'low',
        steps: [
          { tool: 'plate_audit_binaries' },
          { tool: 'plate_perform_information_audit', args: { max_questions: 1 } },
        ],
      },
      nightly('b-babysit', 'plate_pr_babysit_all', { act: true }),
      nightly('c-plan', 'plate_plan_epic'),
      nightly('d-next', 'plate_what_next', { delegate: false }),
      ...RISKS.map((risk) => nightly(`rated-${risk}`, 'plate_health', {}, risk)),
    ],
    {
      autonomy: { enabled: true, risk_tolerance: tolerance },
      files: { [GOALS]: PAGE.replace('None today.', '- Who pays?'), 'a.pyc': '\0', ...fragment('a', { summary: '' }) },
    },
  );
  const { admin, writer } = story.github;
  for (const risk of RISKS) offer(story, risk, { labels: ['auto-merge', `risk:${risk}`] });
  const pull = openWith(story, 'words', { 'a.txt': 'a\n', 'b.txt': 'b\n' });
  review(admin, pull, [
    { path: 'a.txt', line: 1, body: suggestion('A') },
    { path: 'b.txt', line: 1, body: 'Shout it.' },
  ]);
  story.script(pull, 'echo B > b.txt');
  story.script(1, `echo '{ "unclear": "What for?" }'`);
  writer.comment(1, '/plate draft');

  const runs = [...(await story.tick()).runs];
  await story.work();
  runs.push(...(await story.tick()).runs);
  const runOf = (name: string) => runs.find(({ id }) => id === name);
  const those = (facts: Record<string, unknown>) => Object.keys(facts).filter((name) => facts[name]);
  const [audit, next] = [
    runOf('a-audit'),
    runOf('d-next')
      ?.lines.filter((line) => line.startsWith('An agent'))
      .join(),
  ];
  expect({
    merging: merged(story),
    babysitting: those({
      suggestion: writer.file('a.txt', 'words') === 'A\n',
      repair: writer.file('b.txt', 'words') === 'B\n',
      resolved: resolved(story, pull).includes(true),
    }),
    audits: audit && `${audit.result}, ${audit.opened.length} issues`,
    planning: those({
      draft: story.agentRuns.includes('draft 1'),
      stubs: writer.issues().some(({ number }) => writer.labels(number).includes('need:refinement')),
    }),
    procedures: RISKS.filter((risk) => runOf(`rated-${risk}`)?.result === 'applied'),
    delegation: those({
      low: next?.includes('release fragment'),
      medium: next?.includes('Who pays?'),
      high: next?.includes('compiled file'),
    }),
  }).toEqual(row);
});
