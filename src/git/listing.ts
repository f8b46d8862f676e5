import type { TreeEntry } from '../core/audits/listing.js';
import type { Mirror } from './mirror.js';

/** Every file and folder of a commit, however many there are. */
export async function listTree(mirror: Mirror, commit: string): Promise<TreeEntry[]> {
  await mirror.fetch(commit);
  const listing = await mirror.git(['ls-tree', '-r', '-t', '-l', '-z', commit]);
  return [...listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]+)\0/g)].map(
    ([, mode = '', sha = '', size, path = '']) => ({ path, mode, sha, size: Number(size) || 0 }),
  );
}
