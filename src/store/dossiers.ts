import { resultsPrefix } from '../core/stack/branches.js';
import type { Instant } from '../core/time.js';
import { type Dossier, DOSSIER_FILE } from '../core/work/dossier.js';
import { commitFile } from '../git/commits.js';
import type { Mirror } from '../git/mirror.js';

/** Nothing is decided from a dossier, so one that has gone only leaves its pull request with less to show. */
export async function readDossier(mirror: Mirror, issue: number, commit?: string): Promise<Dossier | undefined> {
  if (!commit) return undefined;
  try {
    await mirror.fetch(commit);
  } catch (error) {
    if ((await mirror.list([`${resultsPrefix(issue)}${commit}`])).length > 0) throw error;
    return undefined;
  }
  return JSON.parse(await mirror.git(['cat-file', 'blob', `${commit}:${DOSSIER_FILE}`])) as Dossier;
}

/** Returns the commit that holds it, which goes when the Trace's saved work does. */
export async function keepDossier(mirror: Mirror, issue: number, dossier: Dossier, at: Instant): Promise<string> {
  const commit = await commitFile(mirror, DOSSIER_FILE, JSON.stringify(dossier), 'Keep evidence and usage', at);
  await mirror.push({ ref: `${resultsPrefix(issue)}${commit}`, commit, expected: null });
  return commit;
}
