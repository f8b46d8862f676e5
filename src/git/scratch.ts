import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Lends a temporary folder, outside any repository, and removes it afterwards. */
export async function inScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'plate-')));
  try {
    return await use(folder);
  } finally {
    // A read-only leftover, such as Go's module cache, must not cost the work that was done.
    await rm(folder, { recursive: true, force: true }).catch(() => undefined);
  }
}
