import { tracesIn } from '../core/stack/branches.js';
import type { Foreign } from '../core/stack/foreign.js';
import type { Mirror } from './mirror.js';

export interface Logged {
  oid: string;
  tree: string;
  parents: string[];
  /** `Name <email>`. */
  author: string;
  message: string;
}

/** The commits that `head` reaches and none of `without` does, oldest first. */
export async function commitsOf(mirror: Mirror, head: string, without: readonly string[]): Promise<Logged[]> {
  const format = '--format=%H%n%T%n%P%n%an <%ae>%n%B';
  const log = await mirror.git(['log', '-z', '--topo-order', '--reverse', format, head, '--not', ...without, '--']);
  return log
    .split('\0')
    .filter(Boolean)
    .map((entry) => {
      const [oid = '', tree = '', parents = '', author = '', ...message] = entry.split('\n');
      return { oid, tree, parents: parents.split(' ').filter(Boolean), author, message: message.join('\n') };
    });
}

/**
 * The commits to move when a Trace's branch is restacked: its own, and whatever people have added.
 * Undefined if there is nothing to leave behind and it holds a merge, since a rebase would lose what was done in that.
 */
export async function ownCommits(
  mirror: Mirror,
  head: string,
  onto: string,
  issue: number,
  foreign: Foreign,
): Promise<Logged[] | undefined> {
  const all = await commitsOf(mirror, head, [onto]);
  const isOwn = ({ message }: Logged): boolean => tracesIn(message).includes(issue);
  const isForeign = (commit: Logged): boolean =>
    !isOwn(commit) &&
    (foreign.left.includes(commit.oid) || tracesIn(commit.message).some((trace) => foreign.traces.includes(trace)));
  const first = all.find(isOwn);
  const beneath = first ? all.slice(0, all.indexOf(first)) : all;
  // All that is under a Trace's first commit came with the branch that it was stacked on, people's commits too.
  const start = beneath.some(isForeign) ? (first?.parents ?? beneath.filter(isForeign).map(({ oid }) => oid)) : [];
  await mirror.fetch(...foreign.landed);
  const rest = await commitsOf(mirror, head, [onto, ...start, ...foreign.landed]);
  const own = rest.filter((commit) => !isForeign(commit));
  const plain = own.filter(({ parents }) => parents.length === 1);
  return own.length === all.length && plain.length < own.length ? undefined : plain;
}
