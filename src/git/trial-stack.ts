import { join } from 'node:path';
import { resultsPrefix, tracesIn } from '../core/stack/branches.js';
import type { Line } from '../core/work/order.js';
import { checkOut } from './checkout.js';
import { git } from './git.js';
import { commitsOf } from './history.js';
import type { Mirror } from './mirror.js';

/** The top of the stack, if the Trace `after` has joined it since `base`. */
export async function topAfter(mirror: Mirror, base: string, { after = 0, root }: Line): Promise<string | undefined> {
  const [own, below] = [`refs/heads/trace/${after}-`, `refs/heads/${root}`];
  const refs = await mirror.list([own, below]);
  const top = (refs.find(({ ref }) => ref.startsWith(own)) ?? refs.find(({ ref }) => ref === below))?.commit;
  if (!top) return undefined;
  await mirror.fetch(top);
  return (await commitsOf(mirror, top, [base])).some(({ message }) => tracesIn(message).includes(after))
    ? top
    : undefined;
}

/** The latest commit that a tick has saved for a Trace, if any. */
export async function savedCommit(mirror: Mirror, issue: number): Promise<string | undefined> {
  const kept = (await mirror.list([resultsPrefix(issue)])).map(({ commit }) => commit);
  if (kept.length === 0) return undefined;
  await mirror.fetch(...kept);
  // What else is kept there has no parent.
  return (await mirror.git(['rev-list', '--no-walk', '--min-parents=1', ...kept])).split('\n')[0] || undefined;
}

/** A repository in which commits are stacked to be tested, and then thrown away. No command of the project runs in it. */
export class TrialStack {
  private constructor(
    private readonly source: string,
    private readonly folder: string,
  ) {}

  /** `base` is what a bundle will need. */
  static async open(source: string, folder: string, top: string, base: string): Promise<TrialStack> {
    await checkOut(source, folder, top, base);
    return new TrialStack(source, folder);
  }

  /** The repository and commit to test. */
  async top(): Promise<{ source: string; commit: string }> {
    return { source: join(this.folder, '.git'), commit: await git(this.folder, ['rev-parse', 'HEAD']) };
  }

  /** Puts the change of one of the source's commits on top. A conflict throws. */
  async add(commit: string): Promise<void> {
    await git(this.folder, ['fetch', '--quiet', '--no-tags', this.source, commit]);
    await git(this.folder, ['cherry-pick', commit]);
  }

  /** The same for a result's bundle. */
  async addBundle(file: string): Promise<void> {
    const [commit = ''] = (await git(this.folder, ['bundle', 'unbundle', file])).split(' ');
    await git(this.folder, ['cherry-pick', commit]);
  }
}
