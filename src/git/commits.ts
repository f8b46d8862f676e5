import { join } from 'node:path';
import { Failure } from '../core/failure.js';
import { type Instant, SECOND } from '../core/time.js';
import { BUNDLE_REF } from '../core/work/result.js';
import { AUTHOR, gitPaths, tryGit } from './git.js';
import type { Mirror } from './mirror.js';
import { inScratch } from './scratch.js';

export function treeOf(mirror: Mirror, commit: string): Promise<string> {
  return mirror.git(['rev-parse', '--verify', `${commit}^{tree}`]);
}

/** A commit with no parent and one file. Every change of the ledger makes one, so it takes a single process. */
export function commitFile(
  mirror: Mirror,
  name: string,
  content: string,
  message: string,
  at?: Instant,
): Promise<string> {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}`;
  const seconds = Math.floor((at ? Date.parse(at) : Date.now()) / SECOND);
  const stream = [
    'commit refs/scratch',
    'mark :1',
    `committer ${AUTHOR.name} <${AUTHOR.email}> ${seconds} +0000`,
    data(`${message}\n`),
    `M 100644 inline ${name}`,
    data(content),
    'get-mark :1',
    'reset refs/scratch',
  ];
  return mirror.git(['fast-import', '--quiet'], { input: `${stream.join('\n')}\n` });
}

/** The same arguments give the same commit, so a tick that repeats another's work pushes nothing new. */
export function commitTree(
  mirror: Mirror,
  tree: string,
  parent: string,
  message: string,
  at: Instant,
): Promise<string> {
  return mirror.git(['commit-tree', tree, '-p', parent], {
    input: message,
    env: { GIT_AUTHOR_DATE: at, GIT_COMMITTER_DATE: at },
  });
}

/** Takes in an untrusted bundle, checks its objects and its base, and tells what it changes. */
export async function readBundle(
  mirror: Mirror,
  file: string,
  base: string,
): Promise<{ tree: string; paths: string[] }> {
  await mirror.fetchLatest(base);
  const folder = await mirror.open();
  const unpacked = await tryGit(folder, ['bundle', 'unbundle', file, BUNDLE_REF]);
  const head = /^[0-9a-f]{40}/.exec(unpacked.stdout)?.[0];
  if (!unpacked.ok || !head) throw new Failure('input', 'its bundle cannot be read');
  const parents = await tryGit(folder, ['rev-parse', `${head}^@`]);
  if (parents.stdout.trim() !== base)
    throw new Failure('input', 'its bundle is not one commit on the base that was ordered');
  const tree = await treeOf(mirror, head);
  // Reading the tree into an index refuses paths such as `.git` and `..`.
  const sound = await inScratch((scratch) =>
    tryGit(folder, ['read-tree', tree], { env: { GIT_INDEX_FILE: join(scratch, 'index') } }),
  );
  if (!sound.ok) throw new Failure('input', 'its bundle holds a path that git forbids');
  return { tree, paths: await gitPaths(folder, ['diff-tree', '-r', '-z', '--no-renames', '--name-only', base, tree]) };
}

export function patchOf(mirror: Mirror, base: string, tree: string): Promise<string> {
  return mirror.git(['diff-tree', '-p', '--binary', base, tree]);
}
