import { expect, it, onTestFinished } from 'vitest';
import { AGENT_NAMES } from '../../src/core/config/worker-options.js';
import { TOOLS } from '../agents/workbench.js';
import { folderWith } from '../confinement/rig/folders.js';
import { runProgram } from '../demo/programs.js';
import { byPrompt, startModel, steps } from '../model/server.js';
import { install, writing } from '../worker/confined.js';
import { ROOT, textOf } from '../workflows/files.js';

const demo = (args: string[], env = {}) =>
  runProgram('npm', ['run', '-s', 'demo', '--', ...args], {
    cwd: ROOT,
    env: { HOME: folderWith(), PLATE_TOOLS: TOOLS, ...env },
  });

function builds(trace: number, ...paths: string[]) {
  const files = Object.fromEntries(paths.map((path) => [path, textOf(`test/demo/changes/${trace}/${path}`)]));
  return steps({ run: writing(files) }, { say: 'Done.' });
}

it.each(AGENT_NAMES)("runs the demo with %s and the user's key", async (agent) => {
  await install(agent);
  const model = await startModel(
    byPrompt({
      '# Reviewing a spec': steps({ say: 'I find no fault.' }),
      '# Trace #14:': builds(14, 'src/stock.js', 'test/stock.test.js'),
      '# Trace #15:': builds(15, 'src/stock.js', 'test/overselling.test.js'),
    }),
  );
  onTestFinished(model.close);
  const { ok, output } = await demo(['--agent', agent, '--provider-url', model.url], { PLATE_MODEL_KEY: model.key });
  expect(output).toContain('is merged, and its tests pass on main.');
  expect(ok).toBe(true);
  // One request for the review, and two for each Trace.
  expect(model.billed).toHaveLength(5);
});

it('says what is missing when the user has no key', async () => {
  expect(await demo(['--agent', 'claude'])).toEqual({
    ok: false,
    output: expect.stringContaining('`PLATE_MODEL_KEY`'),
  });
});
