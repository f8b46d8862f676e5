import { expect, it } from 'vitest';
import { statusOf } from '../../src/report/status.js';
import { DAY, HOUR, MINUTE } from '../github/model/clock.js';
import { admitted } from './legs.js';

it('leaves a queued job its hold, then publishes its result on another machine', async () => {
  const { story, leg, result, upload } = await admitted();
  const job = leg();
  story.github.clock.advance(3 * HOUR);
  await story.expectAtRest();

  job.start();
  upload(await result());
  await story.run();
  expect(story.agentRuns).toEqual(['build 10']);
  await story.expectDelivered();
});

it('frees the hold of a job that is never created, and costs no attempt', async () => {
  const { story, actions, run, charged } = await admitted();
  actions.completeRun(run, 'failure');
  await story.tick();
  expect([charged(), story.ledger.items[10]?.attempts, story.inFlight]).toEqual([0, 0, ['build 10']]);
  await story.expectAtRest();
});

it.each(['dies', 'outlives its deadline'])('charges the whole hold of a job that %s', async (how) => {
  const { story, leg, charged } = await admitted();
  const job = leg();
  job.start();
  if (how === 'dies') job.complete('failure');
  else story.github.clock.advance(8 * HOUR);
  await story.tick();
  expect([charged(), story.ledger.items[10]?.attempts, story.inFlight]).toEqual([1000, 1, ['build 10']]);
  await story.expectAtRest();
});

it('refuses to spend a hold in a re-run', async () => {
  const { story, result } = await admitted();
  await expect(result(2)).rejects.toThrow('cannot be spent twice');
  expect(story.agentRuns).toEqual([]);
});

it("takes no result from any run but the hold's own", async () => {
  const { story, leg, newRun, result, upload } = await admitted();
  leg().start();
  upload(await result(), newRun());
  await story.expectAtRest();
});

const edit = (files: Record<string, Uint8Array>, change: object) => ({
  ...files,
  'result.json': Buffer.from(
    JSON.stringify({ ...JSON.parse(Buffer.from(files['result.json']!).toString()), ...change }),
  ),
});

it.each<[string, (files: Record<string, Uint8Array>) => Record<string, Uint8Array>]>([
  ['it cannot be read', (files) => ({ ...files, 'result.json': Buffer.from('{') })],
  ['it cannot be read', (files) => edit(files, { usage: { tokens: -5, usd: 0 } })],
  ['it belongs to another hold', (files) => edit(files, { hold: 'build-9-0' })],
  ['its bundle holds another tree', (files) => edit(files, { tree: 'a'.repeat(40) })],
  ['its bundle cannot be read', (files) => ({ ...files, 'changes.bundle': files['changes.bundle']!.subarray(0, 200) })],
])('refuses a result because %s', async (reason, spoil) => {
  const { story, leg, result, upload, charged } = await admitted();
  leg().start();
  upload(spoil(await result()));
  const { did } = await story.tick();
  expect(did[0]).toContain(`its result was refused: ${reason}`);
  expect([charged(), story.pulls]).toEqual([1000, []]);
  await story.expectAtRest();
});

it("counts a leg's minutes as GitHub bills them, and deletes its artifact once it is settled", async () => {
  const { story, run, leg, result, upload } = await admitted();
  const job = leg();
  job.start();
  story.github.clock.advance(7.2 * MINUTE);
  upload(await result());
  job.complete();
  story.github.clock.advance(HOUR);
  await story.run();
  // The first tick, the work, and the job that wakes the next run.
  expect(statusOf(story.last.snapshot, [])).toMatchObject({ runner_minutes: { month: 1 + 8 + 1 }, prs_auto_merged: 1 });
  expect(run.repo.artifacts).toEqual([]);
  await story.expectDelivered();
});

it("keeps a failed attempt's artifact for some days", async () => {
  const { story, run, leg, result, upload } = await admitted();
  story.script(10, 'exit 3');
  leg().start();
  upload(await result());
  await story.run();
  expect(run.repo.artifacts).toHaveLength(1);
  story.github.clock.advance(5 * DAY);
  await story.tick();
  expect(run.repo.artifacts).toEqual([]);
  await story.expectAtRest();
});
