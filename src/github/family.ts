import type { Classification } from '../core/config/config.js';
import type { Outline } from '../core/ledger/outline.js';
import { type Kind, kindOf } from '../core/spec/issue.js';
import { type BodyLinks, bodyLinks } from '../core/spec/links.js';
import { type Filed, MOST_CHILDREN, readIssues, type Wanted } from './issues.js';
import type { People } from './people.js';
import type { Sweep } from './sweep.js';

/** One reading of related issues. It finds the parents and children that only their bodies state. */
export class Family {
  private readonly read = { alone: new Map<number, Filed | 'pull'>(), family: new Map<number, Filed | 'pull'>() };
  private readonly stated = new Map<number, BodyLinks>();
  private readonly seenSizes = new Map<number, number>();
  private readonly adopted = new Set<number>();

  constructor(
    private readonly sweep: Sweep,
    private readonly people: People,
    private readonly classification: Classification | undefined,
    /** How many sub-issues some issues had at the last reading. */
    private readonly sizes: Outline['families'],
  ) {}

  /** What has been read. */
  get outline(): Outline {
    const families = [...this.read.family].flatMap(([number, one]) =>
      one === 'pull' ? [] : [[number, one.size] as const],
    );
    return { families: Object.fromEntries(families), alone: [...this.read.alone.keys()] };
  }

  /** With their sub-issues. */
  whole(numbers: readonly number[]): Promise<Filed[]> {
    return this.issues(numbers, 'family');
  }

  isPull(number: number): boolean {
    return this.read.family.get(number) === 'pull';
  }

  /** Each Feature's Epic: its parent, or else a writer's Epic that lists it, or else the one that it names. */
  async epicsOf(features: readonly Filed[]): Promise<Map<Filed, Filed>> {
    const orphans = features.filter(({ parent }) => parent === undefined);
    const near = await this.issues(
      orphans.flatMap(({ mentions }) => mentions),
      'alone',
    );
    const numbers = new Map<Filed, number | undefined>(features.map((feature) => [feature, feature.parent]));
    for (const feature of orphans) {
      const listing = near.find((one) => kindOf(one) === 'epic' && this.links(one).children.includes(feature.number));
      const listed = listing && (await this.people.mayWrite(listing.author));
      numbers.set(feature, listed ? listing.number : await this.parentClaimedBy(feature));
    }
    const epics = (await this.whole([...numbers.values()].flatMap((number) => number || []))).filter(
      (one) => kindOf(one) === 'epic',
    );
    return new Map(
      features.flatMap((feature) =>
        epics.filter(({ number }) => number === numbers.get(feature)).map((epic) => [feature, epic] as const),
      ),
    );
  }

  /** Gives each parent the issues of some kinds that have no parent: those that it lists, then those that name it. */
  async adopt(parents: readonly Filed[], kinds: readonly Kind[]): Promise<void> {
    const listed = (parent: Filed): number[] =>
      this.links(parent).children.filter((number) => !parent.children.some((child) => child.number === number));
    const near = await this.issues(
      parents.flatMap((parent) => [...listed(parent), ...parent.mentions]),
      'alone',
    );
    const orphans = near.filter((one) => one.parent === undefined && kinds.some((kind) => kind === kindOf(one)));
    const byNumber = new Map(orphans.map((orphan) => [orphan.number, orphan]));
    const give = (parent: Filed | undefined, child: Filed | undefined): void => {
      if (!parent || !child || this.adopted.has(child.number)) return;
      this.adopted.add(child.number);
      parent.children.push(child);
    };
    for (const parent of parents) for (const number of listed(parent)) give(parent, byNumber.get(number));
    for (const orphan of orphans.filter(({ number }) => !this.adopted.has(number))) {
      const claimed = await this.parentClaimedBy(orphan);
      give(
        parents.find(({ number }) => number === claimed),
        orphan,
      );
    }
  }

  /** Anyone can write `Feature: #5` in an issue of their own, so only a writer's word counts. */
  private async parentClaimedBy(issue: Filed): Promise<number | undefined> {
    const { parent } = this.links(issue);
    return parent && (await this.people.mayWrite(issue.author)) ? parent : undefined;
  }

  links(issue: Filed): BodyLinks {
    const links = this.stated.get(issue.number) ?? bodyLinks(issue);
    this.stated.set(issue.number, links);
    return links;
  }

  private withChildren(number: number): Wanted {
    return { number, children: this.sizes[number] ?? this.seenSizes.get(number) ?? MOST_CHILDREN };
  }

  private async issues(numbers: readonly number[], depth: 'alone' | 'family'): Promise<Filed[]> {
    const known = this.read[depth];
    const unread = [...new Set(numbers)].filter((number) => !known.has(number));
    const wanted = unread.map((number) => (depth === 'alone' ? { number } : this.withChildren(number)));
    for (const [number, issue] of await readIssues(this.sweep, wanted, this.classification)) {
      if (issue !== 'pull') for (const one of [issue, ...issue.children]) this.seenSizes.set(one.number, one.size);
      known.set(number, issue);
    }
    return [...new Set(numbers)].map((number) => known.get(number)).filter((issue) => typeof issue === 'object');
  }
}
