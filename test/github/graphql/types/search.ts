import { can, canSee } from '../../model/access.js';
import type { Pull } from '../../model/pulls.js';
import { NotModelled } from '../../model/refusal.js';
import { connection, type Paging } from '../connection.js';
import type { Context } from '../resolver.js';

function matches(pull: Pull, term: string): boolean {
  const [qualifier, value = ''] = term.toLowerCase().split(':');
  if (term === 'is:pr') return true;
  if (term === 'is:open' || term === 'is:closed') return pull.state === value;
  if (qualifier === 'repo') return pull.repo.fullName.toLowerCase() === value;
  // "Searching issues and pull requests" in GitHub's docs: `head:` matches names that begin with the word.
  if (qualifier === 'head') return pull.headRef.toLowerCase().startsWith(value);
  throw new NotModelled(`the search term ${term}`);
}

/** Pull requests only. Unlike GitHub's, this index never lags. */
export function search(_: undefined, args: Paging & { type: string; query: string }, { world, by }: Context) {
  const terms = args.query.trim().split(/\s+/);
  if (args.type !== 'ISSUE' || !terms.includes('is:pr'))
    throw new NotModelled('searching for anything but pull requests');
  const pulls = [...world.repositories.values()]
    .filter((repo) => canSee(by, repo) && can(by, repo, 'pull-requests', 'read'))
    .flatMap((repo) => repo.pulls());
  return connection(
    pulls.filter((pull) => terms.every((term) => matches(pull, term))),
    args,
  );
}
