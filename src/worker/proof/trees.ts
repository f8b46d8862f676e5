import { reachOf } from '../../core/proof/commands.js';
import { type Files, isTestFile } from '../../core/proof/files.js';
import { isReadable } from '../../core/proof/source/declared.js';
import type { Suite } from '../../core/proof/suites.js';
import type { Variants } from '../../git/variants.js';

const SCRIPT_DEPTH = 6;

/** Adds the text that the rules look at: tests, the `changed` files, and whatever the test commands lead to. */
export async function withTexts(
  variants: Variants,
  listed: Files,
  suites: readonly Suite[],
  changed: readonly string[] = [],
): Promise<Files> {
  const wanted = new Set(changed);
  const mayHoldTests = (path: string): boolean => (isTestFile(path) && isReadable(path)) || path.endsWith('.rs');
  const commands = suites.map(({ test }) => test);
  let files = await variants.read(listed, mayHoldTests);
  for (let depth = 0; depth < SCRIPT_DEPTH; depth++) {
    for (const path of reachOf(commands, files).files) wanted.add(path);
    files = await variants.read(files, (path) => wanted.has(path));
  }
  return files;
}
