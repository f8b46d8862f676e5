import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { act } from '../scripted-agent.mjs';
import type { Call, Exit } from './call.js';

const runs = new Map<string, Exit>();

/** The scripted agent acts in this process. The tests really run, but once for each state of the code. */
export async function shell({ args, cwd, env, input }: Call, run: () => Promise<Exit>): Promise<Exit> {
  const [, mode] = /agent\.mjs' *'?(\w*)/.exec(args[1]!) ?? [];
  if (mode !== undefined) return { ...(await act({ mode, cwd, env, brief: input })), stderr: '' };
  const files = ['src', 'test']
    .flatMap((folder) => readdirSync(join(cwd, folder)).map((name) => join(folder, name)))
    .sort();
  const key = JSON.stringify([args, files.map((path) => [path, readFileSync(join(cwd, path), 'utf8')])]);
  if (!runs.has(key)) runs.set(key, await run());
  return runs.get(key)!;
}
