import { existsSync, statSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY } from '../core/time.js';
import { BUNDLE_FILE, checkSize, RESULT_FILE } from '../core/work/result.js';

export const KEEP_RESULTS_DAYS = 14;

export interface ResultFiles {
  result: Uint8Array;
  bundle?: Uint8Array;
}

/** Where work that runs beside the tick leaves its results: a folder for each hold. */
export class ResultFolders {
  constructor(private readonly root: string) {}

  /** Makes a hold's folder, which is also the sign that its work has started. */
  async start(hold: string): Promise<string> {
    const folder = join(this.root, hold);
    await mkdir(folder, { recursive: true });
    return folder;
  }

  hasStarted(hold: string): boolean {
    return existsSync(join(this.root, hold));
  }

  async read(hold: string): Promise<ResultFiles | undefined> {
    const [result, bundle] = [join(this.root, hold, RESULT_FILE), join(this.root, hold, BUNDLE_FILE)];
    if (!existsSync(result)) return undefined;
    const bundled = statSync(bundle, { throwIfNoEntry: false });
    checkSize(statSync(result).size + (bundled?.size ?? 0));
    return { result: await readFile(result), bundle: bundled && (await readFile(bundle)) };
  }

  async prune(): Promise<void> {
    for (const name of existsSync(this.root) ? await readdir(this.root) : []) {
      const folder = join(this.root, name);
      if (Date.now() - (await stat(folder)).mtimeMs > KEEP_RESULTS_DAYS * DAY)
        await rm(folder, { recursive: true, force: true });
    }
  }
}
