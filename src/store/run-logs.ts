import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { ResultFolders } from './result-folders.js';

/** Keeps a run's log beside the results, never in anyone's checkout. The action uploads `folder` as an artifact. */
export async function keepLog(
  folders: ResultFolders,
  run: string,
  name: string,
  text: string,
): Promise<{ folder: string; file: string }> {
  const folder = await folders.start(run);
  const file = join(folder, name);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, `${text}\n`);
  return { folder, file };
}
