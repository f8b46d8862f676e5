import { resultsPrefix } from '../core/stack/branches.js';
import type { Instant } from '../core/time.js';
import { type Dossier, DOSSIER_FILE } from '../core/work/dossier.js';
import type { Mirror } from '../git/mirror.js';
import { keepJson, readKept } from './kept.js';

/** Nothing is decided from a dossier, so one that has gone only leaves its pull request with less to show. */
export async function readDossier(mirror: Mirror, issue: number, commit?: string): Promise<Dossier | undefined> {
  return commit ? readKept<Dossier>(mirror, resultsPrefix(issue), commit, DOSSIER_FILE) : undefined;
}

/** Returns the commit that holds it, which goes when the Trace's saved work does. */
export function keepDossier(mirror: Mirror, issue: number, dossier: Dossier, at: Instant): Promise<string> {
  return keepJson(mirror, resultsPrefix(issue), DOSSIER_FILE, dossier, at);
}
