import type { Snapshot } from '../core/snapshot.js';
import type { Mirror } from '../git/mirror.js';
import type { GitHub } from '../github/client.js';
import type { IsOurs } from '../github/comments.js';
import type { People } from '../github/people.js';
import type { Repository } from '../github/repository.js';

/** What tools and checks read from. */
export interface Inspection {
  github: GitHub;
  mirror: Mirror;
  people: People;
  /** True of the engine and of writers. */
  isOurs: IsOurs;
  repository: Repository;
  snapshot: Snapshot;
}
