import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { answerStop } from '../../src/app/hook.js';
import { folderWith } from '../confinement/rig/folders.js';
import { project } from './project.js';

const MORE = 'One step done.\n<!-- high-agency:continue max=2 -->';

function hook() {
  const { cwd, sh, plate } = project({ 'a.txt': '' });
  const state = folderWith();
  const stop = async (event: object, change = 'echo more >> a.txt') => {
    sh(change);
    const input = JSON.stringify({ session_id: 's', cwd, last_assistant_message: MORE, ...event });
    return (await answerStop(input, state, 8)).reason?.split('\n')[0];
  };
  return { cwd, sh, plate, state, stop };
}

it("counts a Codex turn's passes, announces the last, and leaves the clone's index alone", async () => {
  const { stop, sh } = hook();
  const answers = [];
  for (const turn_id of ['1', '1', '1', '1', '2']) answers.push(await stop({ turn_id }));
  expect(answers).toEqual([
    'Bounded-autonomy continuation 1/2',
    'Final bounded-autonomy continuation 2/2',
    undefined,
    undefined,
    'Bounded-autonomy continuation 1/2',
  ]);
  expect(sh('git status --porcelain')).toBe(' M a.txt\n');
});

it('starts afresh with each prompt to Claude Code, whose message may be only in its transcript', async () => {
  const { stop } = hook();
  const line = { type: 'assistant', message: { content: [{ type: 'text', text: MORE }] } };
  const transcript_path = join(folderWith({ 't.jsonl': `${JSON.stringify(line)}\n{"type":"system"}\n` }), 't.jsonl');
  const event = (stop_hook_active) => ({ stop_hook_active, transcript_path, last_assistant_message: undefined });
  expect(await stop(event(false))).toContain('1/2');
  expect(await stop(event(true))).toContain('2/2');
  expect(await stop(event(false))).toContain('1/2');
});

it('grants nothing for a pass that changed nothing', async () => {
  const { stop } = hook();
  expect(await stop({ turn_id: '1' })).toContain('1/2');
  expect(await stop({ turn_id: '1' }, 'true')).toBeUndefined();
});

it('keeps to the limit outside a clone', async () => {
  const { stop } = hook();
  const event = { turn_id: '1', cwd: folderWith() };
  expect([await stop(event), await stop(event), await stop(event)].map(Boolean)).toEqual([true, true, false]);
});

it('lets the agent stop with no marker, in a sub-agent, on bad input, or when it cannot keep count', async () => {
  const { stop, state } = hook();
  expect(await stop({ last_assistant_message: 'Done.' })).toBeUndefined();
  expect(await stop({ hook_event_name: 'SubagentStop' })).toBeUndefined();
  for (const input of ['', 'null', '[1]', '{"session_id":3}']) expect(await answerStop(input, state, 8)).toEqual({});
  writeFileSync(join(state, 'file'), '');
  const event = JSON.stringify({ turn_id: '1', last_assistant_message: MORE });
  expect(await answerStop(event, join(state, 'file'), 8)).toEqual({});
});

it('answers on standard output as `plate hook stop`', async () => {
  const { plate, cwd } = hook();
  const running = plate('hook', 'stop', '--max-passes', '12');
  running.child.stdin.end(
    JSON.stringify({ turn_id: '1', cwd, last_assistant_message: '<!-- high-agency:continue max=50 -->' }),
  );
  const { code, stdout } = await running;
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toEqual({ decision: 'block', reason: expect.stringContaining('continuation 1/12') });
});
