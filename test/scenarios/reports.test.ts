import { expect, it } from 'vitest';
import { doctor } from '../../src/app/doctor.js';
import { epicStatus } from '../../src/app/epic-status.js';
import { go } from '../../src/app/requests.js';
import { editDiscussion } from './discussions.js';
import { EPIC } from './epics.js';
import { Story } from './story.js';

const ONE = [{ number: 2, traces: [10], delivery: 'trunk' as const }];

it("writes the dashboard once when that is an App's first write", async () => {
  const story = await Story.begin({ features: ONE, approved: false, as: 'admin' });
  story.github.writer.comment(EPIC, '/plate plan');
  await story.tick();
  editDiscussion(story, 'Oops.');
  story.world = story.connect(story.github.tokens.app);
  await story.tick();
  expect(story.ledger.identities).toEqual(['acme-automation[bot]']);
  await story.expectAtRest();
});

it('has the doctor name a fault and a pause until they are lifted', async () => {
  const story = await Story.begin({ features: ONE, engine: { agent: { command: './absent.sh' } } });
  const stoppages = async () =>
    (await doctor(story.world)).findings.filter(({ kind }) => ['paused', 'fault'].includes(kind));
  const say = async (command: string) => {
    story.github.writer.comment(EPIC, command);
    await story.tick({ reach: 'requests' });
  };
  await story.run();
  expect(await stoppages()).toMatchObject([{ kind: 'fault', message: expect.stringContaining('absent.sh') }]);
  await say('/plate resume');
  expect(await stoppages()).toEqual([]);
  await say('/plate pause');
  expect(await stoppages()).toMatchObject([{ kind: 'paused', fix: expect.stringContaining('/plate resume') }]);
});

it('reports how a closed Epic ended, when asked for it by number', async () => {
  const story = await Story.begin({ features: ONE, approved: false });
  for (const issue of [10, 2, EPIC]) story.github.writer.updateIssue(issue, { state: 'closed' });
  expect((await epicStatus(story.world, EPIC)).epics).toMatchObject([
    { state: 'done', merged: 1, waits: [], features: [{ state: 'done', traces: [{ state: 'done' }] }] },
  ]);
  expect(await epicStatus(story.world)).toEqual({ epics: [] });
});

it("names the Epic's own tolerance where that is what keeps a pull request waiting", async () => {
  const story = await Story.begin({
    features: ONE,
    approved: false,
    as: 'admin',
    autonomy: { risk_tolerance: 'high' },
  });
  story.github.writer.label(10, 'risk:medium');
  await go(story.world, EPIC, 'low');
  await story.run();
  expect(story.waits).toContain('`plate go 1 --risk medium`');
  await go(story.world, EPIC, 'medium');
  await story.tick();
  expect(story.pulls).toEqual(['10 on main merged']);
});
