import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { TOOLS } from '../agents/workbench.js';
import { machineWith } from '../confinement/rig/machine.js';
import { hire } from '../../src/worker/kit.js';
import { parseConfig } from '../../src/core/config/config.js';
import { type Setting, Story } from '../scenarios/story.js';

/** Installs a CLI with this machine's own npm settings, before a test replaces them. */
export function install(agent: string) {
  const { engine } = parseConfig(JSON.stringify({ version: '1.2', engine: { agent } }));
  return hire({ tools: TOOLS, key: 'dummy', secrets: [], administers: false }, engine);
}

/** A story of one Trace whose work is confined, on a machine whose registries are all on loopback. */
export async function confinedStory({ engine, ...setting }: Partial<Setting>) {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of Object.keys(process.env))
    if (/^(npm_config|pip|uv|yarn|cargo)_|^goproxy$|_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(await machineWith())) vi.stubEnv(name, value);
  const features = [{ number: 2, traces: [10], delivery: 'trunk' as const }];
  const story = await Story.begin({ features, ...setting, engine: { confine: true, ...engine } });
  story.world.kit.tools = TOOLS;
  return story;
}

/** A shell command that writes files. */
export const writing = (files: Record<string, string>) =>
  Object.entries(files)
    .map(([path, text]) => `echo ${Buffer.from(text).toString('base64')} | base64 -d > ${path}`)
    .join(' && ');

/** A shell command that prints `sees 0 of our files` only when confined. */
export const LOOK_OUT = `echo "sees $(ls '${fileURLToPath(import.meta.url)}' 2>/dev/null | wc -l) of our files"`;
