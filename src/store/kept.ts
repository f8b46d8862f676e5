import type { Instant } from '../core/time.js';
import { commitFile } from '../git/commits.js';
import type { Mirror } from '../git/mirror.js';

/** Keeps what is too large for the ledger in a commit of its own, under a ref that is named after it. */
export async function keepJson(
  mirror: Mirror,
  prefix: string,
  file: string,
  value: object,
  at: Instant,
): Promise<string> {
  const commit = await commitFile(mirror, file, JSON.stringify(value), `Keep ${file}`, at);
  await mirror.push({ ref: `${prefix}${commit}`, commit, expected: null });
  return commit;
}

/** Undefined if someone has deleted it. */
export async function readKept<T>(
  mirror: Mirror,
  prefix: string,
  commit: string,
  file: string,
): Promise<T | undefined> {
  try {
    await mirror.fetchLatest(commit);
  } catch (error) {
    if ((await mirror.list([`${prefix}${commit}`])).length > 0) throw error;
    return undefined;
  }
  return JSON.parse(await mirror.git(['cat-file', 'blob', `${commit}:${file}`])) as T;
}

export async function dropKept(mirror: Mirror, prefixes: readonly string[]): Promise<void> {
  const refs = await mirror.list(prefixes);
  if (refs.length > 0) await mirror.push(...refs.map(({ ref, commit }) => ({ ref, commit: null, expected: commit })));
}
