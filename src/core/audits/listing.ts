import type { Exists } from '../goals/cited.js';
import type { TrackedFile } from './binaries.js';

export interface TreeEntry {
  path: string;
  mode: string;
  sha: string;
  size?: number;
}

export interface Listing {
  files: TrackedFile[];
  /** Anything beneath a submodule or a link is taken to exist. */
  exists: Exists;
}

export function listingFrom(entries: readonly TreeEntry[]): Listing {
  const paths = new Set(entries.map(({ path }) => path));
  const opaque = entries.filter(({ mode }) => mode === '160000' || mode === '120000');
  return {
    files: entries
      .filter(({ mode }) => mode.startsWith('100'))
      .map(({ path, mode, sha, size = 0 }) => ({ path, oid: sha, size, executable: mode === '100755' })),
    exists: (path) => paths.has(path) || opaque.some((above) => path.startsWith(`${above.path}/`)),
  };
}
