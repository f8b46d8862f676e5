import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Kit } from '../worker/kit.js';

export type { Kit };

export type Environment = Readonly<Record<string, string | undefined>>;

export const TOKEN_VARIABLES = ['GITHUB_TOKEN', 'GH_TOKEN', 'GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];
const SECRET_VARIABLES = [...TOKEN_VARIABLES, 'ACTIONS_RUNTIME_TOKEN', 'ACTIONS_ID_TOKEN_REQUEST_TOKEN'];

/** Where the engine keeps what outlives a run on someone's machine. */
export function cacheFolder(env: Environment, name: string): string {
  return join(env.XDG_CACHE_HOME || join(env.HOME || homedir(), '.cache'), 'plate', name);
}

/** The kit of a process on someone's own machine, where nothing is installed as root. */
export function localKit(env: Environment): Kit {
  return {
    key: env.PLATE_MODEL_KEY,
    keys: env,
    secrets: SECRET_VARIABLES.flatMap((name) => env[name] ?? []),
    tools: env.PLATE_TOOLS || cacheFolder(env, 'agents'),
    administers: false,
  };
}
