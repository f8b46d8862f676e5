import { expect, it, vi } from 'vitest';
import { FOUR } from '../scenarios/epics.js';
import { Story } from '../scenarios/story.js';
import { cliOf } from './programs.js';

const ONE = [{ number: 2, traces: [10], delivery: 'trunk' as const }];

it('plans without writing, approves, and takes the Epic to merged', async () => {
  const story = await Story.begin({ features: [FOUR], approved: false, engine: { checks: [] } });
  const plate = await cliOf(story);

  expect(JSON.parse((await plate('plan 1 --json')).stdout)).toEqual({
    findings: [],
    notes: ['Not labelled `designed`: #10, #11, #12, #13.'],
    features: [{ number: 2, delivery: 'staged', subPhases: [[10], [11, 12], [13]] }],
  });
  expect(story.github.traffic.writes).toEqual([]);
  expect(await plate('go #1')).toMatchObject({ code: 0, stdout: expect.stringContaining('Approved #1') });

  expect((await plate('autonomy run')).stdout).toContain('More work is ready');
  expect(story.agentRuns).toEqual(['build 10']);
  expect(JSON.parse((await plate('autonomy status --json')).stdout)).toMatchObject({
    risk_tolerance: 'medium',
    budget_remaining_tokens: 4_700_000,
    epics: [{ number: 1, approved: true, traces: 4, merged: 1 }],
    next: ['Started building #11.', 'Started building #12.'],
  });

  expect(await plate('autonomy loop --until-done --sleep-seconds 0 --max-cycles 10')).toMatchObject({
    code: 0,
    stderr: '',
  });
  await story.tick();
  await story.expectDelivered();
});

it('saves the work and settles its hold when it is interrupted', async () => {
  const story = await Story.begin({ features: ONE });
  story.script(10, 'echo half > half.txt; echo waiting >> "$folder/runs"; sleep 600');
  const running = (await cliOf(story))('autonomy loop');
  await vi.waitUntil(() => story.agentRuns.includes('waiting'), { timeout: 60_000 });
  running.child.kill('SIGINT');

  expect((await running).code).toBe(130);
  expect([story.ledger.holds, story.ledger.items[10]?.attempts]).toEqual([{}, 0]);
  expect(story.github.writer.file('half.txt', story.ledger.items[10]?.saved?.head)).toBe('half\n');
});

it('goes on at once after a process was killed with the lease in its hand', async () => {
  const story = await Story.begin({ features: ONE, engine: { checks: [] } });
  const plate = await cliOf(story);
  const doomed = plate('autonomy run');
  story.github.faults.add({
    match: /POST .*comments/,
    effect: { after: () => (doomed.child.kill('SIGKILL'), doomed) },
  });
  await doomed;
  expect(story.ledger.lease).toBeDefined();

  expect((await plate('autonomy run')).stdout).toContain('its job never started');
  await story.tick();
  expect(story.agentRuns).toEqual(['build 10']);
  await story.expectDelivered();
});

it('stops at bad input before any write, with one line that names it', async () => {
  const story = await Story.begin({ features: ONE });
  const plate = await cliOf(story);
  const expectRefusal = async (line: string, message: string, env = {}, code = 2) => {
    const { stderr, ...rest } = await plate(line, env);
    expect({ ...rest, lines: stderr.trim().split('\n') }).toEqual({
      code,
      stdout: '',
      lines: [expect.stringContaining(message)],
    });
  };

  await expectRefusal('plan 99', 'Issue #99 does not exist.');
  await expectRefusal('go 10', '#10 is a Trace, not an Epic.');
  await expectRefusal('plan ten', 'The issue is `ten`. Allowed: an issue number');
  await expectRefusal('autonomy run --risk critical', '--risk is `critical`. Allowed: off, low, medium, high.');
  await expectRefusal('autonomy loop --max-cycles 0', '--max-cycles is `0`');
  await expectRefusal('autonomy run', 'GITHUB_TOKEN is not set', { GITHUB_TOKEN: '' });
  await expectRefusal('autonomy run', 'GitHub rejected the token', { GITHUB_TOKEN: 'stale' }, 1);
  await expectRefusal('autonomy run', '`acme/shed` was not found', { GITHUB_REPOSITORY: 'acme/shed' });
  story.configure({ autonomy: { risk_tolerance: 'moderate' } });
  await expectRefusal(
    'autonomy run',
    '.plate: `autonomy.risk_tolerance` is `"moderate"`. Allowed: off, low, medium, high.',
  );
  expect(story.github.traffic.writes).toEqual([]);
});
