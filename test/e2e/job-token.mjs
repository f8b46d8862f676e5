// act has one token for a whole run; GitHub has one for each job. Node loads this before an action's own code.
// It asks for its job's variables through act's log, which is how the harness learns which job is asking.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

// act also starts Node just to find its path.
if (process.argv[1]) {
  // act runs every JavaScript action with the Node on PATH, whatever `runs.using` says.
  if (!process.version.startsWith('v24.')) throw new Error(`The action must run on Node 24, not ${process.version}.`);
  delete process.env.NODE_OPTIONS;
  const reply = join(process.env.RUNNER_TEMP, `job-${process.pid}.json`);
  console.log(`job variables wanted in ${reply}`);
  while (!existsSync(reply) && existsSync(process.env.RUNNER_TEMP)) await setTimeout(10);

  const { placeholder, token, environment } = JSON.parse(readFileSync(reply, 'utf8'));
  for (const [name, value] of Object.entries(process.env)) if (value === placeholder) process.env[name] = token;
  Object.assign(process.env, environment);
}
