import type { Branch } from '../../src/core/stack/branches.js';
import type { Check, EndedPull, OpenPull } from '../../src/core/stack/pull.js';
import { present } from '../fixtures/present.js';

interface Commit {
  oid: string;
  /** A bit for each Trace whose change it holds, in hexadecimal. */
  tree: string;
  parents: Commit[];
  /** Its own bit, and those of all that it reaches. */
  bit: bigint;
  reach: bigint;
  /** The Traces whose changes it makes itself. */
  traces: number[];
}

type Pull = Pick<OpenPull, 'number' | 'branch' | 'base' | 'labels' | 'native'>;
type Span = Pick<OpenPull, 'fork' | 'lacksBase' | 'commits'>;

const bitsOf = (tree: string): bigint => BigInt(`0x${tree}`);
export const tracesIn = (tree: string): number[] =>
  [...bitsOf(tree).toString(2).matchAll(/1/g)].map(({ index, input }) => input.length - 1 - index).reverse();
export const treeWith = (tree: string, ...traces: number[]): string =>
  traces.reduce((bits, trace) => bits | (1n << BigInt(trace)), bitsOf(tree)).toString(16);

/** What a decision is shown of a commit. */
const seen = ({ oid, tree }: Commit) => ({ oid, tree });

function spanOf(head: Commit, base: Commit): Span {
  const isNew = ({ bit }: Commit) => !(base.reach & bit);
  const commits = new Set([head].filter(isNew));
  for (const { parents } of commits) for (const parent of parents.filter(isNew)) commits.add(parent);
  let fork = head;
  while (isNew(fork)) fork = present(fork.parents[0]);
  return {
    fork: seen(fork),
    lacksBase: !(head.reach & base.bit),
    commits: [...commits].map(({ oid, traces }) => ({ oid, traces })),
  };
}

/** Commits, branches and pull requests, with no more to them than a decision can see. */
export class ModelRepository {
  private readonly commits = new Map<string, Commit>();
  private readonly spans = new Map<string, Span>();
  readonly heads = new Map([['main', this.commit('0')]]);
  readonly pulls: Pull[] = [];
  readonly ended: EndedPull[] = [];
  private readonly checks = new Map<string, Check[]>();

  commit(tree: string, ...above: string[]): string {
    const [oid, bit] = [`c${this.commits.size}`, 1n << BigInt(this.commits.size)];
    const parents = above.map((parent) => this.at(parent));
    const reach = parents.reduce((all, parent) => all | parent.reach, bit);
    const own = parents.reduce((bits, parent) => bits & ~bitsOf(parent.tree), bitsOf(tree));
    this.commits.set(oid, { oid, tree, parents, bit, reach, traces: tracesIn(own.toString(16)) });
    return oid;
  }

  at(revision: string): Commit {
    const commit = this.commits.get(this.heads.get(revision) ?? revision);
    if (!commit) throw new Error(`There is no ${revision}.`);
    return commit;
  }

  /** A commit of one Trace's change. */
  pick(trace: number, onto: string): string {
    return this.commit(treeWith(this.at(onto).tree, trace), onto);
  }

  join(first: string, second: string): string {
    return this.commit((bitsOf(this.at(first).tree) | bitsOf(this.at(second).tree)).toString(16), first, second);
  }

  pull(number: number): Pull {
    return present(this.pulls.find((one) => one.number === number));
  }

  /** In a native stack GitHub then retargets the next pull request, and rebases all that are left. */
  merge(number: number, mergedAt: string): void {
    const { native, ...pull } = present(this.pulls.splice(this.pulls.indexOf(this.pull(number)), 1)[0]);
    this.heads.set(pull.base, this.join(pull.base, pull.branch));
    this.ended.push({ ...pull, author: 'engine', head: this.at(pull.branch).oid, mergedAt });
    for (const above of this.pulls.filter((one) => native && one.native?.number === native.number)) {
      if (above.base === pull.branch) above.base = pull.base;
      this.heads.set(above.branch, this.pick(present(this.at(above.branch).traces[0]), above.base));
    }
  }

  report(commit: string, check: Check): void {
    this.checks.set(commit, [...(this.checks.get(commit) ?? []).filter(({ name }) => name !== check.name), check]);
  }

  branch(name: string): Branch {
    const { oid, tree } = this.at(name);
    return { name, oid, tree };
  }

  open(): OpenPull[] {
    return this.pulls.map(({ number, branch, base, labels, native }) => {
      const [head, onto] = [this.at(branch), this.at(base)];
      const span = this.spans.get(head.oid + onto.oid) ?? spanOf(head, onto);
      this.spans.set(head.oid + onto.oid, span);
      return {
        number,
        branch,
        base,
        labels,
        native,
        author: 'engine',
        head: seen(head),
        draft: false,
        fork: span.fork,
        lacksBase: span.lacksBase,
        commits: span.commits,
        paths: [],
        ci: { checks: this.checks.get(head.oid) ?? [], runs: [] },
        reviews: [],
        reviewRequired: false,
        mergeState: 'ready',
      };
    });
  }
}
