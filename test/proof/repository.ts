import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll } from 'vitest';
import { checkOut } from '../../src/git/checkout.js';
import { git } from '../../src/git/git.js';
import { runProcess } from '../../src/worker/process.js';

/** Samples use our own Vitest, so that they install nothing. */
const MODULES = resolve('node_modules');
const folders = [];
afterAll(() => Promise.all(folders.map((folder) => rm(folder, { recursive: true, force: true }))));

export async function scratchFolder() {
  folders.push(await mkdtemp(join(tmpdir(), 'proof-')));
  return folders.at(-1);
}

/** A real repository, and a bench that counts the checkouts made of it. */
export async function repository(setup?) {
  const scratch = await scratchFolder();
  const source = join(scratch, 'source');
  await git(scratch, ['init', '--quiet', source]);
  const env = { PATH: `${MODULES}/.bin:${process.env.PATH}`, HOME: scratch, CI: 'true', NO_COLOR: '1' };
  const bench = {
    scratch,
    checkouts: 0,
    async checkOut(from, commit) {
      const folder = join(scratch, `checkout-${++bench.checkouts}`);
      await checkOut(from, folder, commit);
      return folder;
    },
    setUp: async (checkout) => setup && bench.run(checkout, setup),
    run: (cwd, command, variables = {}) =>
      runProcess({
        argv: ['sh', '-c', command],
        cwd,
        env: { ...env, ...variables, MODULES, npm_config_update_notifier: 'false' },
        signal: new AbortController().signal,
      }),
  };

  /** Commits exactly these files. */
  async function commit(files, parent?) {
    await git(source, ['rm', '-rfq', '--ignore-unmatch', '.']);
    for (const [path, text] of Object.entries(files).filter(([, text]) => text !== undefined)) {
      await mkdir(dirname(join(source, path)), { recursive: true });
      await writeFile(join(source, path), text);
    }
    await git(source, ['add', '--all', '--force']);
    const tree = await git(source, ['write-tree']);
    return git(source, ['commit-tree', tree, ...(parent ? ['-p', parent] : []), '-m', 'Work']);
  }
  return { bench, source, commit };
}

/** Replaces text in one file of a sample, and fails if it is not there. */
export function swap(files, path, from, to) {
  const text = files[path].replaceAll(from, to);
  if (text === files[path]) throw new Error(`${path} has no ${from}`);
  return { ...files, [path]: text };
}

export const kindsOf = ({ problems }) => [...new Set(problems.map(({ kind }) => kind))].sort();
