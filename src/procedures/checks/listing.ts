import { type Listing, listingFrom } from '../../core/audits/listing.js';
import type { Branch } from '../../core/stack/branches.js';
import { listTree } from '../../git/listing.js';
import { readTree } from '../../github/tracked-files.js';
import type { Inspection } from '../inspection.js';

/** The little that most checks need, so that they also work while `.plate` is broken. */
export type Reach = Pick<Inspection, 'github' | 'mirror'>;

const last = new WeakMap<Reach['github'], { tree: string; listing: Promise<Listing> }>();

async function readListing(github: Reach['github'], mirror: Reach['mirror'], { oid, tree }: Branch): Promise<Listing> {
  return listingFrom((await readTree(github, tree)) ?? (await listTree(mirror, oid)));
}

/** A branch's files. Checks of the same tree share one reading. */
export async function listingOf({ github, mirror }: Reach, branch: Branch): Promise<Listing> {
  const known = last.get(github);
  const listing = known?.tree === branch.tree ? known.listing : readListing(github, mirror, branch);
  last.set(github, { tree: branch.tree, listing });
  try {
    return await listing;
  } catch (error) {
    last.delete(github);
    throw error;
  }
}
