import { build } from 'esbuild';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { ROOT } from '../../workflows/files.js';
import type { play, Played } from './play.js';

const THREAD = `import { parentPort } from 'node:worker_threads';
import { play } from './play.ts';
parentPort.on('message', async (task) => parentPort.postMessage(await play(...task)));`;

/** Plays Epics on every core. It bundles first, since tsx names each closure as it is made, which is slow. */
export async function playAll(tasks: Parameters<typeof play>[]): Promise<Played[]> {
  // Its imports of packages resolve only from inside the repository.
  const cache = join(ROOT, 'node_modules/.cache');
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, 'epic-time-'));
  const outfile = join(folder, 'thread.mjs');
  await build({
    stdin: { contents: THREAD, resolveDir: join(ROOT, 'test/bench/epic-time') },
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    define: { 'import.meta.url': JSON.stringify(pathToFileURL(join(ROOT, 'test/workflows/files.ts'))) },
  });
  const threads = Array.from({ length: availableParallelism() }, () => new Worker(outfile));
  const left = [...tasks.entries()];
  const played: Played[] = [];
  const drain = async (thread: Worker): Promise<void> => {
    for (let next; (next = left.shift());) {
      thread.postMessage(next[1]);
      [played[next[0]]] = (await once(thread, 'message')) as [Played];
    }
  };
  try {
    await Promise.all(threads.map(drain));
    return played;
  } finally {
    await Promise.all(threads.map((thread) => thread.terminate()));
    rmSync(folder, { recursive: true });
  }
}
