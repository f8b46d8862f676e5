import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { spawn } from 'node:child_process';
import { clone } from '../demo/programs.js';
import type { Story } from '../scenarios/story.js';

const TSX = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;

export function commandLine(host: string) {
  const main = fileURLToPath(new URL(`../../src/hosts/${host}/main.ts`, import.meta.url));
  return [process.execPath, '--import', TSX, main];
}

/** Runs a host's source as its own process, with nothing of this one's environment but PATH. */
export function start(host: string, args: string[], cwd: string, env: Record<string, string>) {
  const [node, ...flags] = commandLine(host);
  const child = spawn(node!, [...flags, ...args], {
    cwd,
    env: { PATH: process.env.PATH, ...env },
  });
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (chunk) => (printed[name] += chunk));
  const ended = new Promise<{ code: number | null } & typeof printed>((resolve) =>
    child.on('close', (code) => resolve({ code, ...printed })),
  );
  return Object.assign(ended, { child });
}

/** `plate`, as a writer in a fresh clone. */
export async function cliOf({ github, folder }: Story) {
  const cwd = mkdtempSync(join(folder, 'clone-'));
  await clone(github, cwd);
  return (line: string, env = {}) =>
    start('cli', line.split(' '), cwd, { ...github.environment(github.tokens.writer), ...env });
}

/** One step that uses the action. */
export async function action(
  { github, folder }: Story,
  inputs: Record<string, string>,
  env: Record<string, string> = {},
) {
  const temp = mkdtempSync(join(folder, 'runner-'));
  const files = { GITHUB_OUTPUT: join(temp, 'output'), GITHUB_STEP_SUMMARY: join(temp, 'summary') };
  for (const file of Object.values(files)) writeFileSync(file, '');
  const given = Object.entries({ 'github-token': github.tokens.actions, ...inputs }).map(([name, value]) => [
    `INPUT_${name.toUpperCase()}`,
    value,
  ]);
  const ended = await start('action', [], temp, {
    ...github.environment(''),
    RUNNER_TEMP: temp,
    ...files,
    ...Object.fromEntries(given),
    ...env,
  });
  const outputs = [...readFileSync(files.GITHUB_OUTPUT, 'utf8').matchAll(/^([\w-]+)<<.*\n(.*)$/gm)].map(
    ([, name, value]) => [name, name === 'result' ? value : JSON.parse(value!)],
  );
  return { ...ended, outputs: Object.fromEntries(outputs), summary: readFileSync(files.GITHUB_STEP_SUMMARY, 'utf8') };
}
