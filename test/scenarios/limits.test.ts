import { expect, it } from 'vitest';
import { plan } from '../../src/app/requests.js';
import { apart, EPIC } from './epics.js';
import { Story } from './story.js';

it('refuses a Feature that lists 251 Traces, and holds back a Trace that names 51 blockers', async () => {
  const story = await Story.begin({ features: apart(1) });
  const { writer } = story.github;
  const traces = Array.from({ length: 251 }, () => writer.createIssue({ title: 'Step', labels: ['trace'] }).number);
  const body = `## Trace Plan\n\n${traces.map((number) => `1. #${number}`).join('\n')}`;
  const large = writer.createIssue({ title: 'Everything', labels: ['feature'], body }).number;
  // The first 50 are done, so a list cut at the limit would let the Trace start.
  for (const number of traces.slice(0, 50)) writer.updateIssue(number, { state: 'closed' });
  const blockers = traces.slice(0, 51).map((number) => `#${number}`);
  writer.updateIssue(10, { body: `Blocked by ${blockers.join(', ')}\n\n${writer.issue(10).body}` });
  writer.comment(large, '/plate go');

  await story.tick();

  const refusal = `#${large} is too large: #${large} has more than 250 sub-issues.`;
  expect(story.comments(large).at(-1)).toContain(refusal);
  expect([Object.keys(story.ledger.epics), story.inFlight]).toEqual([[String(EPIC)], []]);
  expect(story.waits).toContain('too many issues (a body may name 50)');
  await expect(plan(story.world, large)).rejects.toThrow(refusal);
  await story.expectAtRest();
});
