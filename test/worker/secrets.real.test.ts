import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { folderWith } from '../confinement/rig/folders.js';
import { machineWith } from '../confinement/rig/machine.js';
import { action } from '../hosts/programs.js';
import { STEP_10 } from '../scenarios/changes.js';
import { confinedStory, writing } from './confined.js';

it("keeps the engine's environment and files from the agent, setup and tests, and out of results, logs and GitHub", async () => {
  const machine = await machineWith({ '.ssh/id_ed25519': 'canary-ssh', '.config/gh/hosts.yml': 'canary-gh' });
  const workspace = folderWith({ '.env': 'canary-workspace', commands: '' });
  // What a careless script would print, and commit: its environment, that of every process it sees, and the user's files.
  const look = `{ env; cat /proc/[0-9]*/environ .git/config; grep -rh '' '${machine.HOME}' '${workspace}'; } 2>&1 | tr '\\0' '\\n'
    echo '::error::forged'; echo 'FORGED=1' >> '${workspace}/commands'`;
  const story = await confinedStory({
    engine: {
      agent: { command: `(${look}) | tee seen.txt; ${writing(STEP_10)}` },
      setup: `(${look}); true`,
      test: `(${look}); node test/all.mjs`,
    },
  });
  const { writer, tokens } = story.github;
  const env = { ...machine, GITHUB_WORKSPACE: workspace, GITHUB_ENV: join(workspace, 'commands') };
  const secrets = { ACTIONS_RUNTIME_TOKEN: 'canary-runtime', AWS_SECRET_ACCESS_KEY: 'canary-aws' };
  const run = await action(
    story,
    { 'github-token': tokens.admin, 'model-key': 'canary-model' },
    { ...env, ...secrets },
  );

  const seen = writer.file('seen.txt', story.pull(10).head.sha);
  expect(seen).toContain('PLATE_MODEL_URL=http://127.0.0.1');
  expect(story.results.match(/^::error::forged/gm)!.length).toBeGreaterThanOrEqual(3);
  // The runner reads `add-mask` and prints nothing for it.
  const log = (run.stdout + run.stderr).replace(/^::add-mask::.*$/gm, '');
  const everything = JSON.stringify([
    seen,
    story.results,
    log,
    run.summary,
    run.outputs,
    story.ledger,
    writer.pulls(),
    writer.discussions(),
    story.comments(),
  ]);
  expect(everything).not.toContain('canary');
  expect(everything).not.toContain(tokens.admin);
  // Nothing was there to be masked, either.
  expect(seen + story.results).not.toContain('***');
  expect(log).not.toContain('::error');
  expect(readFileSync(env.GITHUB_ENV, 'utf8')).toBe('');
});
