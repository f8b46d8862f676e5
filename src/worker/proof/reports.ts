import { constants } from 'node:fs';
import { open, readdir } from 'node:fs/promises';
import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { MAX_REPORT_BYTES } from '../../core/proof/run.js';

const MOST_ENTRIES = 200_000;

/** The regular files that match, reached through real folders only. */
async function find(checkout: string, pattern: string): Promise<string[]> {
  const glob = posix.normalize(pattern);
  const matches = picomatch(glob, { dot: true });
  const { base, isGlob } = picomatch.scan(glob);
  const leadsThere = (folder: string, name: string): boolean =>
    `${base}/`.startsWith(`${folder}/`) ||
    (isGlob && (!base || folder.startsWith(`${base}/`)) && name !== 'node_modules' && name !== '.git');
  const found: string[] = [];
  const folders = [''];
  let entries = 0;
  for (const folder of folders) {
    for (const entry of await readdir(join(checkout, folder), { withFileTypes: true }).catch(() => [])) {
      if (++entries > MOST_ENTRIES) return found;
      const path = posix.join(folder, entry.name);
      if (entry.isDirectory() && leadsThere(path, entry.name)) folders.push(path);
      else if (entry.isFile() && matches(path)) found.push(path);
    }
  }
  return found.sort();
}

async function readUpTo(path: string, limit: number): Promise<Buffer | 'too large' | undefined> {
  const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) return undefined;
    if (stats.size > limit) return 'too large';
    const { buffer, bytesRead } = await file.read(Buffer.alloc(stats.size), 0, stats.size, 0);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

/**
 * The texts of the files that a path or glob names in a hostile checkout. No symlink is followed.
 * Past the limit there are none, since those left out could hold the failures.
 */
export async function readReports(checkout: string, pattern: string | undefined): Promise<string[] | undefined> {
  const texts: string[] = [];
  let room = MAX_REPORT_BYTES;
  for (const path of pattern ? await find(checkout, pattern) : []) {
    const content = await readUpTo(join(checkout, path), room).catch(() => undefined);
    if (content === 'too large') return undefined;
    if (!content) continue;
    room -= content.length;
    texts.push(content.toString());
  }
  return texts;
}
