import type { Branch } from '../../src/core/stack/branches.js';
import type { Check, EndedPull, OpenPull } from '../../src/core/stack/pull.js';
import { present } from '../fixtures/present.js';

interface Commit {
  oid: string;
  /** The numbers of the Traces whose changes it holds, joined by commas. */
  tree: string;
  /** The first parent's chain, newest first. */
  line: Commit[];
  ancestors: Set<string>;
  /** The Traces whose changes it makes itself. */
  traces: number[];
}

export const tracesIn = (tree: string): number[] => tree.split(',').map(Number).filter(Boolean);
export const treeOf = (...traces: number[]): string => [0, ...new Set(traces)].sort((a, b) => a - b).join();

/** Commits, branches and pull requests, with no more to them than a decision can see. */
export class ModelRepository {
  readonly commits = new Map<string, Commit>();
  readonly heads = new Map([['main', this.commit(treeOf())]]);
  readonly pulls: { number: number; branch: string; base: string; labels: string[] }[] = [];
  readonly ended: EndedPull[] = [];
  readonly checks = new Map<string, Check[]>();

  commit(tree: string, ...parents: string[]): string {
    const oid = `c${this.commits.size}`;
    const above = parents.map((parent) => this.at(parent));
    const ancestors = new Set([oid, ...above.flatMap((parent) => [...parent.ancestors])]);
    const traces = tracesIn(tree).filter((trace) => !above.some((parent) => tracesIn(parent.tree).includes(trace)));
    this.commits.set(oid, { oid, tree, ancestors, traces, line: above[0] ? [above[0], ...above[0].line] : [] });
    return oid;
  }

  at(revision: string): Commit {
    const commit = this.commits.get(this.heads.get(revision) ?? revision);
    if (!commit) throw new Error(`There is no ${revision}.`);
    return commit;
  }

  join(first: string, second: string): string {
    const [a, b] = [this.at(first), this.at(second)];
    return this.commit(treeOf(...tracesIn(a.tree), ...tracesIn(b.tree)), a.oid, b.oid);
  }

  merge(number: number, mergedAt: string): void {
    const pull = present(
      this.pulls.splice(
        this.pulls.findIndex((one) => one.number === number),
        1,
      )[0],
    );
    this.heads.set(pull.base, this.join(pull.base, pull.branch));
    this.ended.push({ ...pull, author: 'engine', head: this.at(pull.branch).oid, mergedAt });
  }

  pass(commit: string, name: string): void {
    this.checks.set(commit, [...(this.checks.get(commit) ?? []), { name, state: 'passed' }]);
  }

  branch(name: string): Branch {
    const { oid, tree } = this.at(name);
    return { name, oid, tree };
  }

  open(): OpenPull[] {
    return this.pulls.map((pull) => {
      const [head, base] = [this.at(pull.branch), this.at(pull.base)];
      return {
        ...pull,
        author: 'engine',
        head,
        draft: false,
        fork: head.line.find(({ oid }) => base.ancestors.has(oid)),
        lacksBase: !head.ancestors.has(base.oid),
        commits: [...head.ancestors].filter((oid) => !base.ancestors.has(oid)).map((oid) => this.at(oid)),
        paths: [],
        ci: { checks: this.checks.get(head.oid) ?? [], runs: [] },
        reviews: [],
        reviewRequired: false,
        mergeState: 'ready',
      };
    });
  }
}
