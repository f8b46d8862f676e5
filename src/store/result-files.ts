import { unzipSync } from 'fflate';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { explain, Failure } from '../core/failure.js';
import type { Hold } from '../core/ledger/ledger.js';
import { protectedAmong } from '../core/risk/protected.js';
import { quote } from '../core/text.js';
import { isAdvice } from '../core/work/advice.js';
import {
  BUNDLE_FILE,
  type Change,
  MAX_RESULT_BYTES,
  readResult,
  type Result,
  RESULT_FILE,
} from '../core/work/result.js';
import { patchOf, readBundle } from '../git/commits.js';
import type { Mirror } from '../git/mirror.js';
import { inScratch } from '../git/scratch.js';
import type { ResultFiles } from './result-folders.js';

/** Each check here throws an `input` failure whose message completes "its result was refused: …". */
export function checkSize(bytes: number): void {
  if (bytes > MAX_RESULT_BYTES) throw new Failure('input', `it is larger than ${MAX_RESULT_BYTES / 2 ** 20} MiB`);
}

function readable<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new Failure('input', `it cannot be read: ${quote(explain(error))}`);
  }
}

export function unzipResult(zip: Uint8Array): ResultFiles {
  const files = readable(() =>
    unzipSync(zip, {
      filter: ({ name, originalSize }) => {
        checkSize(originalSize);
        return name === RESULT_FILE || name === BUNDLE_FILE;
      },
    }),
  );
  return { result: files[RESULT_FILE] ?? new Uint8Array(), bundle: files[BUNDLE_FILE] };
}

/** Checks a result against its hold, and finds out from git, not from the result, what it changes. */
export async function inspectResult(
  mirror: Mirror,
  hold: Hold,
  files: ResultFiles,
  protectedPaths: readonly string[],
): Promise<{ result: Result; change?: Change }> {
  const { bundle = new Uint8Array() } = files;
  checkSize(files.result.length + bundle.length);
  const result = readable(() => readResult(JSON.parse(new TextDecoder().decode(files.result)), RESULT_FILE));
  if (result.hold !== hold.id) throw new Failure('input', 'it belongs to another hold');
  if (!result.tree || hold.kind === 'verify' || isAdvice(hold.kind)) return { result };
  const change = await inScratch(async (scratch) => {
    await writeFile(join(scratch, BUNDLE_FILE), bundle);
    return readBundle(mirror, join(scratch, BUNDLE_FILE), hold.base);
  });
  if (change.tree !== result.tree) throw new Failure('input', 'its bundle holds another tree than it names');
  const forPerson = protectedAmong(change.paths, protectedPaths).length > 0;
  return {
    result,
    change: { ...change, patch: forPerson ? await patchOf(mirror, hold.base, change.tree) : undefined },
  };
}
