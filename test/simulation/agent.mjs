import { readFileSync } from 'node:fs';
import { act } from './scripted-agent.mjs';

const { code, stdout } = await act({
  mode: process.argv[2],
  cwd: '.',
  env: process.env,
  brief: readFileSync(0, 'utf8'),
});
console.log(stdout);
process.exitCode = code;
