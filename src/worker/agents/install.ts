import { chmod, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { explain, Failure } from '../../core/failure.js';
import { runProcess } from '../process.js';
import { isComplete, keyOf, type Release } from './release.js';

/** Such as @actions/cache. Both calls get the same folder for one key, and neither's failure fails an install. */
export interface ToolCache {
  restore(dir: string, key: string): Promise<unknown>;
  save(dir: string, key: string): Promise<unknown>;
}

export interface InstallOptions {
  /** Where installs are kept. No agent may be able to write here. */
  tools: string;
  cache?: ToolCache;
  /** What npm runs with, and so where it finds its registry. `process.env` by default. */
  env?: NodeJS.ProcessEnv;
}

const PATIENCE_MS = 600_000;
const running = new Map<string, Promise<void>>();

/** Gives the folder that holds a release, installing it first if need be. That folder is whole or absent. */
export async function ensureInstalled(release: Release, options: InstallOptions): Promise<string> {
  const key = keyOf(release);
  const dir = resolve(options.tools, key);
  if (await isComplete(dir, release)) return dir;
  const job = running.get(dir) ?? install(release, dir, options).finally(() => running.delete(dir));
  running.set(dir, job);
  await job;
  return dir;
}

async function install(
  release: Release,
  dir: string,
  { tools, cache, env = process.env }: InstallOptions,
): Promise<void> {
  await mkdir(tools, { recursive: true });
  // A cache restores only to the path it saved from. Whoever claims that path uses the cache; other processes do without.
  const claimed = await succeeds(() => mkdir(`${dir}.staging`));
  const staging = claimed ? `${dir}.staging` : await mkdtemp(`${dir}.staging-`);
  const ours = claimed ? cache : undefined;
  let moved = false;
  try {
    const restored = ours && (await succeeds(() => ours.restore(staging, keyOf(release))));
    if (!restored || !(await isComplete(staging, release))) {
      await rm(join(staging, 'node_modules'), { recursive: true, force: true });
      await download(release, staging, env);
      await succeeds(async () => ours?.save(staging, keyOf(release)));
    }
    await chmod(staging, 0o755);
    moved = await succeeds(() => rename(staging, dir));
    // Another process may have got there first, and its copy is as good as ours.
    if (!moved && !(await isComplete(dir, release))) {
      throw new Failure('unavailable', `The agent's install in ${dir} is damaged.`, 'Delete that folder.');
    }
  } finally {
    // Once renamed, the path may be another process's claim.
    if (!moved) await rm(staging, { recursive: true, force: true });
  }
}

async function download(release: Release, dir: string, env: NodeJS.ProcessEnv): Promise<void> {
  const spec = `${release.package}@${release.version}`;
  const flags = ['--ignore-scripts', '--include=optional', '--no-audit', '--no-fund', '--no-update-notifier'];
  const fail = (cause: string, fix: string): never => {
    throw new Failure('unavailable', `Could not install ${spec}: ${cause}`, fix);
  };
  const exit = await runProcess({
    argv: ['npm', 'install', '--prefix', dir, '--global=false', '--loglevel=error', ...flags, spec],
    cwd: dir,
    env: env as Record<string, string>,
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch((error: unknown) => fail(`${explain(error)}.`, 'Put npm on PATH.'));
  if (exit.code !== 0) {
    fail(
      exit.output.trim().slice(0, 500) || 'npm did not finish.',
      "Check the version, and npm's access to its registry.",
    );
  }
  if (!(await isComplete(dir, release))) {
    fail(`npm fetched no build for ${process.platform} on ${process.arch}.`, 'Try again, or use another agent.');
  }
}

async function succeeds(step: () => Promise<unknown>): Promise<boolean> {
  try {
    await step();
    return true;
  } catch {
    return false;
  }
}
