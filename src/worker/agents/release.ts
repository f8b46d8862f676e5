import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../../core/failure.js';
import { objectOf, parseJson, textOf, type Json } from '../meter/json.js';

/** One version of an npm package. */
export interface Release {
  package: string;
  version: string;
}

const PACKAGE = /^(@[a-z0-9][\w.-]*\/)?[a-z0-9][\w.-]*$/;
const EXACT_VERSION = /^\d+\.\d+\.\d+(-[\w.-]+)?$/;

/** Names a release's folder and its cache entry. A range or a tag would be cached for ever as its first match. */
export function keyOf({ package: name, version }: Release): string {
  if (!PACKAGE.test(name)) {
    throw new Failure('input', `The agent's package "${name}" is not an npm name.`, 'Use one such as `@openai/codex`.');
  }
  if (!EXACT_VERSION.test(version)) {
    throw new Failure('input', `The agent's version "${version}" is not exact.`, 'Use one such as `1.2.3`.');
  }
  const musl = process.platform === 'linux' && existsSync('/etc/alpine-release') ? '-musl' : '';
  return `plate-agent-${name.replace('/', '+')}-${version}-${process.platform}-${process.arch}${musl}`;
}

const folderOf = (dir: string, name: string): string => join(dir, 'node_modules', name);

async function manifestOf(dir: string, release: Release): Promise<Json> {
  const text = await readFile(join(folderOf(dir, release.package), 'package.json'), 'utf8').catch(() => '');
  return objectOf(parseJson(text));
}

/** A CLI's native build is an optional dependency, and npm reports success when fetching one has failed. */
export async function isComplete(dir: string, release: Release): Promise<boolean> {
  const manifest = await manifestOf(dir, release);
  const optional = Object.keys(objectOf(manifest.optionalDependencies));
  const builds = optional.filter((name) => name.startsWith(`${release.package}-`));
  const built = builds.length === 0 || builds.some((name) => existsSync(folderOf(dir, name)));
  return manifest.version === release.version && built;
}

/** The script that starts an installed CLI: `launcher` if this version has it, or else its `bin`. */
export async function scriptOf(dir: string, release: Release, launcher?: string): Promise<string> {
  const { bin } = await manifestOf(dir, release);
  const names = [launcher, bin, ...Object.values(objectOf(bin))].map(textOf).filter(Boolean);
  const script = names.map((name) => join(folderOf(dir, release.package), name)).find((path) => existsSync(path));
  if (script) return script;
  throw new Failure('input', `${release.package}@${release.version} has no program to run.`, 'Use the pinned version.');
}
