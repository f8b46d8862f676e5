import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Story } from '../scenarios/story.js';
import { action } from './programs.js';

const ONE = [{ number: 2, traces: [10], delivery: 'trunk' as const }];

it('stops at a bad input before any write, naming it and what is allowed', async () => {
  const story = await Story.begin({ features: ONE });
  const cases: [Record<string, string>, string][] = [
    [
      { command: 'build' },
      'Input `command` is `build`. Allowed: cycle, tick, prepare, work, wake, status, hold, iterate',
    ],
    [{ risk: 'max' }, 'Input `risk` is `max`. Allowed: off, low, medium, high.'],
    [{ epic: '1; drop' }, 'Input `epic` is `1; drop`. Allowed: an issue number'],
    [{ epic: '77' }, 'Issue #77 does not exist.'],
    [{ 'dry-run': 'maybe' }, 'Input `dry-run` is `maybe`. Allowed: true, false.'],
    [{ 'app-id': '5' }, 'Input `app-key` is empty.'],
    [{ 'app-id': '5', 'app-key': 'secret' }, 'Input `app-key` is not a private key.'],
    [{ command: 'work' }, 'Input `order` is not a work order.'],
  ];
  for (const [inputs, message] of cases) {
    const { code, stdout, stderr } = await action(story, inputs);
    expect({ code, stderr, lines: stdout.trim().split('\n') }).toEqual({
      code: 1,
      stderr: '',
      lines: [expect.stringContaining(`::error::${message}`)],
    });
  }
  expect(story.github.traffic.writes).toEqual([]);
});

it('gives an empty matrix in a dry run, and one entry for each hold in a real one', async () => {
  const story = await Story.begin({ features: ONE });
  const dry = await action(story, { command: 'tick', 'dry-run': 'true' });
  expect(dry).toMatchObject({
    code: 0,
    outputs: { matrix: [], acted: false },
    summary: expect.stringMatching(/Would do[^]*Started building #10/),
  });
  expect(story.github.traffic.writes).toEqual([]);

  const { outputs } = await action(story, { command: 'tick' });
  expect(outputs.matrix).toEqual([
    { name: expect.stringContaining(Object.keys(story.ledger.holds)[0]!), order: expect.any(String) },
  ]);
  expect(outputs).toMatchObject({ result: 'working', acted: true, merged: 0, 'needs-person': 0, 'open-epics': 1 });
  expect(outputs.report.actions_taken).toContain('Started building #10.');
});

it("checks who typed `risk` into a dispatch, but not a `risk` that the workflow's file sets", async () => {
  const story = await Story.begin({ features: ONE });
  const dispatch = (inputs: object) => {
    const path = join(story.folder, 'event.json');
    writeFileSync(path, JSON.stringify({ inputs }));
    return action(
      story,
      { command: 'tick', risk: 'high' },
      { GITHUB_EVENT_NAME: 'workflow_dispatch', GITHUB_EVENT_PATH: path, GITHUB_ACTOR: 'writer' },
    );
  };
  expect(await dispatch({ risk: 'High' })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('maintain or admin'),
  });
  expect(await dispatch({})).toMatchObject({ code: 0 });
});
