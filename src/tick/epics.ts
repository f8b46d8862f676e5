import { type Delivery, parseWtf } from '../core/config/config.js';
import { isDrafted } from '../core/draft/record.js';
import { absentIn, expectedPaths } from '../core/preflight/codebase.js';
import type { Ledger } from '../core/ledger/ledger.js';
import type { Outline } from '../core/ledger/outline.js';
import type { Snapshot } from '../core/snapshot.js';
import { kindOf, whyNotEpic } from '../core/spec/issue.js';
import { refusalForSize } from '../core/spec/size.js';
import { type Epic, readEpic, readLoneFeature, unitsOf } from '../core/spec/tree.js';
import type { Instant } from '../core/time.js';
import type { GitHub } from '../github/client.js';
import { readTrees, type Tree } from '../github/epics.js';
import { Family } from '../github/family.js';
import { issueAsk } from '../github/issues.js';
import { LATEST_ENDED, readPast, type Sought } from '../github/past-branches.js';
import { isBot, type People } from '../github/people.js';
import type { Repository } from '../github/repository.js';
import type { Ask, Sweep } from '../github/sweep.js';
import { readTreePaths } from '../github/tree-paths.js';

const MOST_AUTHORS = 20;

/** Reads the Epics for one tick, and remembers between its readings what cannot change. */
export class EpicReader {
  private listing?: { tree: string; paths: ReturnType<typeof readTreePaths> };

  constructor(
    private readonly github: GitHub,
    private readonly people: People,
    private readonly began: Instant,
    /** That of the latest reading. */
    public outline: Outline = { families: {}, alone: [] },
  ) {}

  /** What the next reading will probably ask. */
  get expected(): Ask[] {
    const { families, alone, past } = this.outline;
    return [
      ...Object.entries(families).map(([number, children]) => issueAsk({ number: Number(number), children })),
      ...alone.map((number) => issueAsk({ number })),
      ...(past ? [LATEST_ENDED] : []),
    ];
  }

  /** Those that the ledger tracks, and those that are `asked` for. */
  async read(
    sweep: Sweep,
    asked: readonly number[],
    repository: Repository,
    ledger: Ledger,
  ): Promise<Pick<Snapshot, 'epics' | 'notEpics'>> {
    const numbers = [...new Set([...Object.keys(ledger.epics).map(Number), ...asked])].sort((a, b) => a - b);
    const { delivery, classification } = parseWtf(repository.wtfConfig);
    const family = new Family(sweep, this.people, classification, this.outline.families);
    const trees = await readTrees(this.github, this.people, family, numbers);
    this.outline = { ...this.outline, ...family.outline };
    const epics: Epic[] = [];
    const notEpics = new Map<number, string>();
    for (const [index, number] of numbers.entries()) {
      const tree = trees[index];
      const found = typeof tree === 'object' ? tree.issue : tree;
      const wrong = whyNotEpic(number, found) ?? (typeof found === 'object' ? refusalForSize(found) : undefined);
      // Once planned, an Epic stays one if its label goes or it grows too large.
      if (typeof tree === 'object' && (!wrong || ledger.epics[number]))
        epics.push(await this.root(tree, delivery, ledger));
      else notEpics.set(number, wrong ?? '');
    }
    for (const epic of epics) epic.absent = await this.absent(expectedPaths(epic, epics), repository.target.tree);
    const authors = new Set(epics.flatMap(unitsOf).map(({ author }) => author));
    this.outline.authors = [...authors].filter((login) => !isBot(login)).slice(0, MOST_AUTHORS);
    return { epics, notEpics };
  }

  /** The branches of the open Features' ended pull requests, where the ledger knows of none. */
  async pastBranches(sweep: Sweep, epics: readonly Epic[], { items }: Ledger): Promise<string[]> {
    const features = epics.flatMap((epic) => epic.features).filter(({ state }) => state === 'open');
    const sought = features.flatMap((feature): Sought[] => [
      { issue: feature, prefixes: [`feature/${feature.number}-`] },
      ...feature.traces.map((issue) => ({
        issue,
        prefixes: [`trace/${issue.number}-`, ...(issue.task ? [`task/${issue.number}-`] : [])],
      })),
    ]);
    // Whoever reopens an issue wants more than its old pull request gave.
    const unknown = sought.filter(({ issue }) => !issue.reopened && !items[issue.number]?.branch);
    const past = await readPast(sweep, unknown, this.outline.past, this.began);
    this.outline = { ...this.outline, past };
    return past?.branches ?? [];
  }

  private async root({ issue, epic }: Tree, delivery: Delivery, ledger: Ledger): Promise<Epic> {
    if (kindOf(issue) !== 'feature') return readEpic(issue, delivery);
    // Approving a Feature does not cover its Epic's text, so an outsider's reaches no agent.
    const trusted =
      epic &&
      (isDrafted(ledger, epic.number) || (await this.people.mayWrite(epic.author)) ? epic : { ...epic, body: '' });
    return readLoneFeature(issue, trusted, delivery);
  }

  pathsOf(tree: string): ReturnType<typeof readTreePaths> {
    if (this.listing?.tree !== tree) this.listing = { tree, paths: readTreePaths(this.github, tree) };
    return this.listing.paths;
  }

  private async absent(expected: readonly string[], tree: string): Promise<string[]> {
    return expected.length === 0 ? [] : absentIn(await this.pathsOf(tree), expected);
  }
}
