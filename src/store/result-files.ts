import { unzipSync } from 'fflate';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../core/failure.js';
import type { Hold } from '../core/ledger/ledger.js';
import { protectedAmong } from '../core/risk/protected.js';
import { isAdvice } from '../core/work/advice.js';
import {
  BUNDLE_FILE,
  type Change,
  checkSize,
  parseResult,
  type Result,
  RESULT_FILE,
  unreadable,
} from '../core/work/result.js';
import { patchOf, readBundle } from '../git/commits.js';
import type { Mirror } from '../git/mirror.js';
import { inScratch } from '../git/scratch.js';
import type { ResultFiles } from './result-folders.js';

/** Sizes are checked before anything is inflated. */
export function unzipResult(zip: Uint8Array): ResultFiles {
  let bytes = 0;
  try {
    const files = unzipSync(zip, {
      filter: ({ name, originalSize }) => {
        if (name !== RESULT_FILE && name !== BUNDLE_FILE) return false;
        checkSize((bytes += originalSize));
        return true;
      },
    });
    return { result: files[RESULT_FILE] ?? new Uint8Array(), bundle: files[BUNDLE_FILE] };
  } catch (error) {
    throw error instanceof Failure ? error : unreadable(error);
  }
}

/** Checks a result against its hold, and finds out from git, not from the result, what it changes. */
export async function inspectResult(
  mirror: Mirror,
  hold: Hold,
  files: ResultFiles,
  protectedPaths: readonly string[],
): Promise<{ result: Result; change?: Change }> {
  const { bundle = new Uint8Array() } = files;
  checkSize(files.result.length, 'json');
  const result = parseResult(new TextDecoder().decode(files.result));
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
