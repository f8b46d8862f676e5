import { join } from 'node:path';
import { tryGit } from './git.js';
import type { Mirror } from './mirror.js';
import { inScratch } from './scratch.js';

const MOST_BYTES = 2_000_000;

async function entryOf(mirror: Mirror, commit: string, path: string): Promise<string[]> {
  const entry = await mirror.git(['--literal-pathspecs', 'ls-tree', '--long', '-z', commit, '--', path]);
  return entry.split(/\s+/, 4);
}

/**
 * A file's exact text in a commit that the mirror has. Undefined if there is no such path, and null for what could not
 * be written back unharmed: a link, a folder, a binary or huge file, or an encoding other than UTF-8.
 */
export async function readText(mirror: Mirror, commit: string, path: string): Promise<string | null | undefined> {
  const [mode, , blob = '', size] = await entryOf(mirror, commit, path);
  if (!mode) return undefined;
  if (!mode.startsWith('100') || Number(size) > MOST_BYTES) return null;
  const { ok, stdout } = await tryGit(await mirror.open(), ['cat-file', 'blob', blob]);
  return ok && !stdout.includes('\0') && !stdout.includes('\ufffd') ? stdout : null;
}

/** A commit's tree with some files' text replaced. Each keeps its mode. */
export function editTree(mirror: Mirror, commit: string, files: Readonly<Record<string, string>>): Promise<string> {
  return inScratch(async (scratch) => {
    const env = { GIT_INDEX_FILE: join(scratch, 'index') };
    await mirror.git(['read-tree', commit], { env });
    for (const [path, text] of Object.entries(files)) {
      const [mode] = await entryOf(mirror, commit, path);
      const blob = await mirror.git(['hash-object', '-w', '--stdin'], { input: text });
      const input = `${mode === '100755' ? mode : '100644'} ${blob}\t${path}\0`;
      await mirror.git(['update-index', '-z', '--index-info'], { env, input });
    }
    return mirror.git(['write-tree'], { env });
  });
}

/** Whether going from one commit to another changes a file within three lines of a range, numbered as in the first. */
export async function changesLines(
  mirror: Mirror,
  [from, to]: readonly [string, string],
  path: string,
  [first, last]: readonly [number, number] = [0, Infinity],
): Promise<boolean> {
  const diff = await mirror.git(['--literal-pathspecs', 'diff-tree', '-p', '-U3', from, to, '--', path]);
  return [...diff.matchAll(/^@@ -(\d+)(?:,(\d+))? /gm)].some(
    ([, start, length = '1']) => Number(start) <= last && Number(start) + Number(length) > first,
  );
}
