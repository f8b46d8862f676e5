import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { scratch } from '../agents/workbench.js';
import { standIns } from '../cli/stand-ins.js';
import { answerWith, wishList } from '../fixtures/outlines.js';
import { Story } from '../scenarios/story.js';
import { CHORES } from './chores.js';
import { cliOf, commandLine, start } from './programs.js';

const ONE = [{ number: 2, traces: [10], delivery: 'trunk' as const }];
const SLOW = 'echo half > half.txt; echo waiting >> "$folder/runs"; sleep 600';

/** tsx compiles in a child process, which a terminal's Ctrl-C would end before the last module has loaded. */
function deafCompiler(folder: string): string {
  const fromTsx = createRequire(createRequire(import.meta.url).resolve('tsx'));
  const [path, real] = [join(folder, 'esbuild'), fromTsx.resolve(`@esbuild/linux-${process.arch}/bin/esbuild`)];
  writeFileSync(path, `#!/bin/sh\ntrap '' INT\nexec '${real}' "$@"\n`, { mode: 0o755 });
  return path;
}

/** `plate` on a pseudo-terminal, outside any clone. */
function inTerminal({ github, folder }: Story, line: string, env = {}) {
  const command = `exec ${commandLine('cli')
    .map((word) => `'${word}'`)
    .join(' ')} ${line}`;
  const child = spawn('script', ['-qec', command, '/dev/null'], {
    cwd: folder,
    env: {
      PATH: process.env.PATH,
      HOME: folder,
      TERM: 'xterm',
      ESBUILD_BINARY_PATH: deafCompiler(folder),
      ...github.environment(github.tokens.writer),
      ...env,
    },
  });
  const terminal = { screen: '', press: (keys: string) => child.stdin.write(keys), ended: once(child, 'close') };
  child.stdout.on('data', (chunk) => (terminal.screen += chunk));
  return terminal;
}

const onLinux = it.runIf(process.platform === 'linux');

onLinux('shows progress in a terminal, and Ctrl-C there saves the work', async () => {
  const story = await Story.begin({ features: ONE });
  story.script(10, SLOW);
  const terminal = inTerminal(story, 'autonomy run --loop');
  await vi.waitUntil(() => story.agentRuns.includes('waiting') && /Working on/.test(terminal.screen), 60_000);
  expect(terminal.screen).toMatch(/\[36m. 0:\d\d Working on the build of #10/);
  terminal.press('\x03');

  expect((await terminal.ended)[0]).toBe(130);
  expect([story.ledger.holds, story.ledger.lease]).toEqual([{}, undefined]);
  expect(story.github.writer.file('half.txt', story.ledger.items[10]?.saved?.head)).toBe('half\n');
});

onLinux('lets a push that is under way outlive Ctrl-C', async () => {
  const story = await Story.begin({ features: ONE });
  const terminal = inTerminal(story, 'autonomy run');
  const pressed = () => (
    terminal.press('\x03'),
    vi.waitUntil(() => terminal.screen.includes('again to leave'), 60_000)
  );
  story.github.faults.add({ match: 'git push', effect: { before: pressed } });

  expect((await terminal.ended)[0]).toBe(130);
  expect(terminal.screen).not.toMatch(/git could not/);
  expect([story.ledger.holds, story.ledger.lease]).toEqual([{}, undefined]);
});

onLinux('uses no colour under NO_COLOR, and leaves at once on a second Ctrl-C', async () => {
  const story = await Story.begin({ features: ONE });
  story.script(10, SLOW);
  const terminal = inTerminal(story, 'autonomy loop', { NO_COLOR: '1' });
  await vi.waitUntil(() => story.agentRuns.includes('waiting') && /Working on/.test(terminal.screen), 60_000);
  story.github.faults.add({
    times: Infinity,
    effect: { before: () => terminal.ended.then(() => story.github.faults.clear()) },
  });
  terminal.press('\x03');
  await vi.waitUntil(() => terminal.screen.includes('again to leave'), 60_000);
  const pressing = setInterval(() => terminal.press('\x03'), 500);
  await terminal.ended.finally(() => clearInterval(pressing));

  expect(terminal.screen).not.toMatch(/\[\d+m/);
  expect(Object.keys(story.ledger.holds)).toHaveLength(1);
});

it('stops quietly, with nothing held, when its reader leaves', async () => {
  const story = await Story.begin({ features: ONE });
  story.script(10, SLOW);
  const running = (await cliOf(story))('autonomy loop');
  running.child.stdout.destroy();
  expect(await running).toMatchObject({ code: 141, stderr: '' });
  expect([story.ledger.holds, story.ledger.lease]).toEqual([{}, undefined]);
});

it("takes gh's login, PLATE's spellings and a limit on steps, and tells outcomes apart when asked", async () => {
  const story = await Story.begin({ features: ONE, engine: { checks: [] } });
  const { serverUrl, tokens } = story.github;
  const PATH = standIns(story.folder, { [new URL(serverUrl).host]: tokens.writer });
  const cli = await cliOf(story);
  const plate = (line: string) => cli(line, { PATH, GITHUB_TOKEN: '', GITHUB_REPOSITORY: '' });

  const first = await plate('autonomy --run --max-steps 1 --json --exit-status');
  expect([first.code, story.agentRuns]).toEqual([4, []]);
  expect(JSON.parse(first.stdout).actions_taken[0]).toContain('Approved #1');
  expect(first.stderr).not.toContain('\x1b');
  const second = await plate('autonomy --run --max-steps 1 --json');
  expect(JSON.parse(second.stdout)).toMatchObject({ status: 'completed', more_ready: true, holds: [] });
  expect([second.code, story.agentRuns, story.pulls]).toEqual([0, ['build 10'], []]);

  story.configure({ autonomy: { risk_tolerance: 'off' } });
  expect((await plate('autonomy --status --exit-status --repo acme/shop')).code).toBe(3);
  story.configure({});
  expect((await plate('autonomy --loop --sleep-seconds 0 --exit-status')).code).toBe(0);
  await story.tick();
  await story.expectDelivered();
});

it('drafts an Epic and runs procedures, with an exit code for each ending', async () => {
  const story = await Story.begin({ features: [], approved: false, files: CHORES });
  const plate = await cliOf(story);
  story.script(0, `cat <<'END'\n${answerWith(wishList())}\nEND`);
  expect(await plate('new Let shoppers keep a list')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('plate go'),
  });
  expect(story.brief(0)).toContain('Let shoppers keep a list');
  expect((await plate('procedures list')).stdout).toMatch(/^- daring .*cannot run/m);
  const codes = [];
  for (const id of ['tally', 'daring', 'absent']) codes.push((await plate(`procedures run ${id}`)).code);
  expect(codes).toEqual([0, 3, 2]);
});

it.each([
  ['plan --json', "missing required argument 'issue'"],
  ['autonomy run --json --max-steps none', '--max-steps is `none`.'],
])('gives the error of `%s` as JSON', async (line, message) => {
  const { code, stdout } = await start('cli', line.split(' '), scratch(), {});
  expect([code, JSON.parse(stdout)]).toEqual([2, { error: { kind: 'input', message, fix: expect.any(String) } }]);
});
