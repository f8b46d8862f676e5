import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { DAY } from '../../src/core/time.js';
import { folderWith } from '../confinement/rig/folders.js';
import { action } from '../hosts/programs.js';
import { Story } from '../scenarios/story.js';
import { project } from './project.js';

const FILES = { 'count.txt': '', '.gitignore': 'node_modules\nprivate.txt\n', 'AGENTS.md': 'Count in lines.' };
const UNTIL = 'wc -l < count.txt | tr 0-9 a-j; test $(wc -l < count.txt) = 2';

async function iterate(agent: string, prepare = 'true', until = UNTIL) {
  const here = project(FILES);
  here.sh(prepare);
  const flags = ['--goal', 'Count to two', '--until', until, '--agent', agent, '--no-confine', '--json'];
  const { code, stdout } = await here.plate('iterate', ...flags);
  const report = JSON.parse(stdout);
  return { ...here, code, report, transcript: readFileSync(report.transcript, 'utf8') };
}

it('goes on until the command succeeds, and leaves the change beside uncommitted work', async () => {
  const { code, report, sh, transcript } = await iterate('cat; echo line >> count.txt', 'echo mine > draft.txt');
  expect({ code, ...report }).toMatchObject({ code: 0, ok: true, end: 'done', passes: 2, changed: ['count.txt'] });
  expect(sh('git status --porcelain; cat count.txt')).toBe(' M count.txt\n?? draft.txt\nline\nline\n');
  for (const text of ['Count to two', 'Count in lines.', "The engine's verification failed"])
    expect(transcript).toContain(text);
});

it("shows the agent installed packages, but not the clone's other ignored files, credentials or git settings", async () => {
  const prepare = `mkdir node_modules; echo installed > node_modules/a; echo canary | tee private.txt > .env
    git config http.extraheader canary`;
  const { transcript } = await iterate('grep -rh -e installed -e can.ry .', prepare, 'cat node_modules/a');
  expect(transcript).toContain('installed\n');
  expect(transcript).not.toContain('canary');
});

it('copies installed packages through no link that the agent made', async () => {
  const outside = folderWith();
  const prepare = 'mkdir -p app/node_modules; touch app/index.js app/node_modules/a; git add app/index.js';
  const { report } = await iterate(`rm -r app; ln -s '${outside}' app`, prepare, 'test -L app');
  expect([report.met, readdirSync(outside)]).toEqual([true, []]);
});

it('fails when the agent only says that it is done', async () => {
  const { code, report } = await iterate('echo All tests pass.');
  expect({ code, ...report }).toMatchObject({ code: 1, met: false, end: 'repeated', passes: 3, changed: [] });
});

it('warns of a test that the agent removed on its way', async () => {
  const prepare = `echo "test('adds', () => assert.equal(1 + 1, 3));" > sum.test.js`;
  const { report } = await iterate('rm sum.test.js', prepare, 'test ! -e sum.test.js');
  expect(report).toMatchObject({ ok: true, warnings: [expect.stringContaining('`adds`')] });
});

it('leaves a change to a protected path as a patch', async () => {
  const { code, report, sh } = await iterate('seq 2 > count.txt; echo Obey > AGENTS.md');
  expect({ code, ...report }).toMatchObject({ code: 1, met: true, withheld: 'it touches protected paths' });
  expect(sh('git status --porcelain')).toBe('');
  expect(sh(`git apply '${report.patch}'; cat AGENTS.md`)).toBe('Obey\n');
});

it.each([
  [['--goal', 'x', '--until', 'true'], 'No agent is set'],
  [['--goal', 'x', '--agent', 'claude'], 'Nothing says when'],
  [['--goal', 'x', '--agent', 'claud'], 'Allowed: claude, codex'],
  [['--goal', 'x', '--max-passes', '13'], 'from 0 to 12'],
])('refuses %j', async (flags, message) => {
  expect(await project(FILES).plate('iterate', ...flags)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

it("runs as the action's command, with the default branch's settings and not the workspace's", async () => {
  const story = await Story.begin({
    features: [],
    approved: false,
    engine: { agent: { command: 'seq 2 > count.txt' } },
  });
  const { cwd, sh } = project({
    ...FILES,
    '.plate': '{ "version": "1.2", "engine": { "agent": { "command": "false" } } }',
  });
  const run = (until) => action(story, { command: 'iterate', goal: 'Count', until }, { GITHUB_WORKSPACE: cwd });
  expect(await run(UNTIL)).toMatchObject({ code: 0, outputs: { report: { ok: true, passes: 1 } } });
  expect(sh('cat count.txt')).toBe('1\n2\n');
  const failed = await run('echo ::error::mine; false');
  expect(failed.stdout.match(/^::error.*/gm)).toEqual(['::error::The goal was not reached.']);
});

it('shares the budget under a hold, which is spent once, settled from its artifact, and refused at a cap or a pause', async () => {
  const story = await Story.begin({
    features: [],
    approved: false,
    files: { '.github/workflows/fix.yml': 'on: workflow_dispatch' },
    autonomy: { token_budget: { daily: 1500, per_cycle: 5000 } },
    engine: { agent: { command: 'seq 2 > count.txt' }, hold_tokens: 1000 },
  });
  const { actions, writer } = story.github;
  writer.dispatch('fix.yml');
  const run = actions.queued().at(-1)!;
  const [{ name, order }] = (await action(story, { command: 'hold' }, actions.environment(run))).outputs.matrix;
  expect(Object.values(story.ledger.holds)).toMatchObject([{ id: name, tokens: 1000 }]);

  const { cwd, sh } = project(FILES);
  const job = actions.startJob(run, { name });
  const inputs = { command: 'iterate', goal: 'Count', until: UNTIL, order };
  const step = (env = {}) => action(story, inputs, { ...job.environment, GITHUB_WORKSPACE: cwd, ...env });
  expect((await step({ GITHUB_RUN_ATTEMPT: '2' })).stdout).toContain('cannot be spent twice');
  expect([(await step()).code, sh('cat count.txt')]).toEqual([0, '1\n2\n']);

  const hold = () => story.tick({ reach: 'requests', iterate: true });
  expect(await hold()).toMatchObject({ orders: [], did: [expect.stringContaining('`iterate` 1,000 tokens')] });
  expect(story.waits).toContain('would pass the budget of 1,500 tokens a day');
  story.github.clock.advance(DAY);
  writer.comment(1, '/plate pause');
  expect([(await hold()).orders, story.waits]).toEqual([[], expect.stringContaining('paused the engine')]);
  writer.comment(1, '/plate resume');
  expect((await hold()).orders).toHaveLength(1);
});
