import type { Branch } from '../../core/stack/branches.js';
import { type Listing, readListing } from '../../github/tracked-files.js';
import type { Inspection } from '../inspection.js';

/** The little that most checks need, so that they also work while `.plate` is broken. */
export type Reach = Pick<Inspection, 'github' | 'mirror'>;

const last = new WeakMap<Reach['github'], { tree: string; listing: Promise<Listing> }>();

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
