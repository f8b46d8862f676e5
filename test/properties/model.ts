import { parseConfig } from '../../src/core/config/config.js';
import { keyOf } from '../../src/core/control/refusals.js';
import { type Decision, decideNext } from '../../src/core/decide.js';
import type { Effect, Wait } from '../../src/core/effects.js';
import { apply } from '../../src/core/ledger/entries.js';
import type { Saved } from '../../src/core/ledger/item.js';
import { emptyLedger, type Hold } from '../../src/core/ledger/ledger.js';
import type { Evidence } from '../../src/core/proof/evidence.js';
import { applyEdits } from '../../src/core/reaim/edit.js';
import type { Snapshot } from '../../src/core/snapshot.js';
import type { Issue } from '../../src/core/spec/issue.js';
import { parseBody } from '../../src/core/spec/markdown.js';
import { readTracePlan } from '../../src/core/spec/trace-plan.js';
import { type Epic, type Feature, locate } from '../../src/core/spec/tree.js';
import { VERIFY_STATUS } from '../../src/core/stack/pull.js';
import { after, SECOND } from '../../src/core/time.js';
import type { Ending, Result } from '../../src/core/work/result.js';
import { present } from '../fixtures/present.js';
import { ModelRepository, treeWith } from './model-repository.js';

const START = '2027-01-01T00:00:00.000Z';
export const CONFIG = parseConfig(
  JSON.stringify({
    version: '1.2',
    autonomy: { risk_tolerance: 'medium', cost_ceiling_usd: null, token_budget: { daily: 1e9, per_cycle: 1e9 } },
    engine: { agent: { command: 'build' }, test: 'test', checks: ['build'], review_spec: false },
  }),
);

export function passing(tree: string, claims: string[] = []): Evidence {
  const scenarios = claims.map((scenario) => ({ scenario }) as Evidence['scenarios'][number]);
  return { tree, passed: true, detail: '', signature: '', scenarios, flaky: false, flakes: [], problems: [] };
}

/** The world of one approved Epic, in memory. It carries out the effects of `decideNext`, and ignores those that no decision sees. */
export class Model {
  readonly repository = new ModelRepository();
  /** The issues whose pull requests were opened, in order. */
  readonly joined: number[] = [];
  ledger = {
    ...emptyLedger(),
    epics: { 1: { approval: { by: 'writer', at: START, outside: {} } } },
  } as Snapshot['ledger'];
  private readonly endings = new Map<string, Ending>();
  private merges = 0;

  private epics: [Epic];

  constructor(
    epic: Epic,
    private readonly config = CONFIG,
    private readonly nativeStacks = false,
  ) {
    this.epics = [epic];
  }

  get epic(): Epic {
    return this.epics[0];
  }

  tick(): Wait[] {
    return this.converge().waits;
  }

  /** Decides and executes until nothing is left to do. */
  protected converge(): Decision {
    const done = new Set<string>();
    for (let round = 0; round < 500; round++) {
      const snapshot = this.snapshot();
      const decision = decideNext(snapshot, done);
      const { steps } = decision;
      if (steps.length === 0) return decision;
      for (const effect of steps.flatMap(({ effects }) => effects)) this.perform(effect, snapshot);
      for (const step of steps) done.add(keyOf(step));
    }
    throw new Error('The tick never came to rest.');
  }

  /** Each thing outside the engine that could finish next: a work item, or CI on a pull request. */
  events(): (() => void)[] {
    const { repository } = this;
    const unchecked = repository.open().filter(({ ci }) => !ci?.checks.some(({ name }) => name === 'build'));
    return [
      ...Object.values(this.ledger.holds).map((hold) => () => this.finish(hold)),
      ...unchecked.map(
        ({ head }) =>
          () =>
            repository.report(head.oid, { name: 'build', state: 'passed' }),
      ),
    ];
  }

  /** Hands in a hold's work, which passes its tests. `says` is what else its result holds. */
  finish({ id, kind, issue, base }: Hold, says: Partial<Result> = {}): void {
    const before = this.repository.at(base).tree;
    const tree = kind === 'build' ? treeWith(before, issue) : before;
    const evidence = passing(tree);
    const result = { format: 1, hold: id, usage: { tokens: 1, usd: 0 }, evidence, ...says } as const;
    this.endings.set(id, { kind: 'result', result, change: kind === 'build' ? { tree, paths: [] } : undefined });
  }

  protected perform(effect: Effect, _from: Snapshot): void {
    const { repository } = this;
    const save = (issue: number, saved: Saved) =>
      (this.ledger = apply(this.ledger, { kind: 'item', issue, set: { saved } }));
    switch (effect.kind) {
      case 'record':
        if (effect.entry.kind === 'settle') this.endings.delete(effect.entry.hold.id);
        return void (this.ledger = apply(this.ledger, effect.entry));
      case 'save':
        return void save(effect.issue, { ...effect.work, head: repository.commit(effect.work.tree, effect.work.base) });
      case 'replay': {
        const { issue, onto, on, replaces } = effect;
        const feature = this.epic.features.find(({ number }) => number === issue);
        const head = feature ? repository.join(effect.head, onto) : repository.pick(issue, onto);
        return void save(issue, { head, tree: repository.at(head).tree, base: onto, on, replaces });
      }
      case 'push':
        if ((repository.heads.get(effect.branch) ?? null) !== effect.expected)
          throw new Error(`${effect.branch} has moved.`);
        return void (effect.commit
          ? repository.heads.set(effect.branch, effect.commit)
          : repository.heads.delete(effect.branch));
      case 'openPull':
        return void repository.pulls.push({
          number: 1000 + this.joined.push(effect.issue),
          branch: effect.branch,
          base: effect.base,
          labels: [`risk:${effect.risk}`],
        });
      case 'retarget':
        return void (repository.pull(effect.pull).base = effect.base);
      case 'link': {
        const { issue, key } = effect;
        if (!this.nativeStacks)
          return void (this.ledger = apply(this.ledger, { kind: 'item', issue, set: { unlinked: key } }));
        const pulls = effect.pulls.map((number) => repository.pull(number));
        const { native, number, base } = present(pulls[0]);
        for (const pull of pulls) pull.native = native ?? { number, trunk: base };
        return;
      }
      case 'verdict':
        return repository.report(effect.commit, { name: VERIFY_STATUS, state: 'passed' });
      case 'merge':
        return repository.merge(effect.pull, after(START, ++this.merges * SECOND));
      case 'label':
        return this.update(effect.issue, ({ labels }) => ({ labels: [...labels, ...effect.add] }));
      case 'edit':
        return this.update(effect.issue, (issue) => {
          const body = applyEdits(issue.body, effect.edits, undefined);
          return { body, items: readTracePlan(parseBody(body)) };
        });
      case 'close':
        return this.update(effect.issue, () => ({ state: 'done' }));
    }
  }

  /** Changes an issue wherever it appears: as a unit, as a child and as a blocker. */
  private update(number: number, change: (issue: Issue) => Partial<Feature>): void {
    const { feature: own, trace } = locate(this.epics, number) ?? {};
    const changed = change(trace ?? own ?? this.epic);
    const isLinked = (issue: Issue): boolean =>
      [number, own?.number, this.epic.number].includes(issue.number) ||
      (changed.state !== undefined &&
        (issue.blockers.some((one) => one.number === number) || issue.children.some(isLinked)));
    const renew = <T extends Issue>(issue: T): T =>
      !isLinked(issue)
        ? issue
        : {
            ...issue,
            ...(issue.number === number && changed),
            children: issue.children.map(renew),
            blockers: issue.blockers.map((link) =>
              link.number === number ? { ...link, state: changed.state ?? link.state } : link,
            ),
          };
    const features = this.epic.features.map((feature) =>
      isLinked(feature) ? { ...renew(feature), traces: feature.traces.map(renew) } : feature,
    );
    this.epics = [{ ...renew(this.epic), features }];
  }

  snapshot(): Snapshot {
    const { repository, ledger } = this;
    const tracked = new Set(Object.values(ledger.items).map(({ branch }) => branch));
    return {
      now: START,
      run: { owner: { host: 'cli', run: 0, attempt: 0, place: 'model', pid: 1 }, reach: 'admit' },
      identity: 'engine',
      discussionsOn: true,
      config: this.config,
      ledger,
      target: repository.branch('main'),
      policy: repository.branch('main'),
      rules: { signatures: false, approvals: 0, dismissStale: false, checks: [], mergeMethod: 'merge' },
      workflows: [],
      roles: new Map([['writer', 'writer']]),
      vouched: new Set(),
      commands: [],
      epics: this.epics,
      notEpics: new Map(),
      branches: [...repository.heads.keys()].filter((name) => name !== 'main').map((name) => repository.branch(name)),
      open: repository.open(),
      ended: repository.ended.filter(({ branch }) => tracked.has(branch)),
      bases: repository.pulls,
      endings: new Map(this.endings),
      answers: new Map(),
    };
  }
}
