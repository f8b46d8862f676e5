import type { Effect } from '../../../src/core/effects.js';
import type { Hold } from '../../../src/core/ledger/ledger.js';
import type { Snapshot } from '../../../src/core/snapshot.js';
import type { Epic } from '../../../src/core/spec/tree.js';
import { issueOfBranch } from '../../../src/core/stack/branches.js';
import { lineOf } from '../../../src/core/work/line.js';
import type { Order } from '../../../src/core/work/order.js';
import type { Result } from '../../../src/core/work/result.js';
import { reaimOf } from '../../../src/tick/orders.js';
import { present } from '../../fixtures/present.js';
import { tracesIn, treeWith } from '../../properties/model-repository.js';
import { CONFIG, Model, passing } from '../../properties/model.js';
import { agentMinutes, CI, TESTS, type TimedFeature, type TimedTrace, tracesOf } from './epics.js';
import { jobAfter, purposeOf } from './events.js';
import { Fleet, type Outcome, type Purpose } from './fleet.js';
import { Focus, withoutPlanComment } from './focus.js';
import { RateLimits, type Requests } from './rate-limits.js';

export interface Setting {
  /** `engine.max_parallel`. */
  parallel?: number;
  runners?: number;
  /** With these, GitHub's rate limits are on. */
  requests?: Requests;
  plainChains?: boolean;
  /** Shows `decideNext` everything, which takes more CPU. */
  unabridged?: boolean;
}

const ENDLESS = Number.MAX_SAFE_INTEGER;

function configOf({ parallel = ENDLESS }: Setting): typeof CONFIG {
  const budget = { ...CONFIG.autonomy.token_budget, daily: ENDLESS, per_cycle: ENDLESS };
  return {
    ...CONFIG,
    autonomy: { ...CONFIG.autonomy, token_budget: budget },
    engine: { ...CONFIG.engine, max_parallel: parallel, provider_url: 'http://127.0.0.1' },
  };
}

/** The model of a repository, with the shipped workflows' jobs around it. The engine acts as a GitHub App. */
export class Modelled extends Model {
  /** The Features, in the order that they closed. */
  readonly landed: number[] = [];
  private readonly fleet: Fleet;
  private readonly focus?: Focus;
  private readonly limits?: RateLimits;
  private readonly traces: Map<number, TimedTrace>;
  private readonly orders = new Map<Hold, Pick<Order, 'line' | 'reaim'>>();
  /** The heads that pull requests have had since CI last started, and their branches. */
  private readonly heads = new Map<string, string>();
  private readonly checked = new Set<string>();
  /** What the running tick has done. */
  private effects: Effect[] = [];
  private minutes?: number;

  constructor(
    features: TimedFeature[],
    epic: Epic,
    private readonly setting: Setting,
  ) {
    super(epic, configOf(setting), !setting.plainChains);
    this.fleet = new Fleet(setting.runners);
    this.focus = setting.parallel ? undefined : new Focus(epic);
    this.limits = setting.requests && new RateLimits(setting.requests);
    this.traces = tracesOf(features);
  }

  async run(): Promise<Outcome> {
    this.queueTick('other events');
    await this.fleet.run();
    if (this.minutes === undefined) throw new Error(`The Epic stalled: ${JSON.stringify(this.tick())}`);
    return { minutes: this.minutes, jobs: this.fleet.jobs };
  }

  private queueTick(purpose: Purpose): void {
    const { fleet } = this;
    const run = (): number => {
      const effects: Effect[] = (this.effects = []);
      this.converge();
      this.focus?.rest();
      const stall = this.limits?.stall(fleet.now, effects) ?? 0;
      fleet.after(stall, () => {
        for (const effect of effects) this.follow(effect);
        this.startCi();
      });
      return stall;
    };
    fleet.tick({ purpose, run });
  }

  override snapshot(): Snapshot {
    const whole = super.snapshot();
    return this.setting.unabridged ? whole : withoutPlanComment(this.focus?.on(whole) ?? whole);
  }

  protected override perform(effect: Effect, from: Snapshot): void {
    this.effects.push(effect);
    if (effect.kind === 'record' && effect.entry.kind === 'hold') {
      const { hold } = effect.entry;
      const reveals = hold.kind === 'build' && this.traces.get(hold.issue)?.reaim;
      this.orders.set(hold, { line: lineOf(from, hold), reaim: reveals ? reaimOf(from, hold) : undefined });
    }
    super.perform(effect, from);
    if (['push', 'openPull', 'merge'].includes(effect.kind))
      for (const { branch } of this.repository.pulls) this.heads.set(this.repository.at(branch).oid, branch);
  }

  /** Starts the jobs that an effect leads to. */
  private follow(effect: Effect): void {
    if (effect.kind === 'record' && effect.entry.kind === 'hold') this.startLeg(effect.entry.hold);
    else if (effect.kind === 'openPull') this.raise('labeled', effect.base);
    else if (effect.kind === 'verdict') this.raise('status');
    else if (effect.kind === 'merge')
      this.raise('closed', this.repository.ended.findLast(({ number }) => number === effect.pull)?.base);
    else if (effect.kind === 'close' && effect.issue === this.epic.number) this.minutes = this.fleet.now;
    else if (effect.kind === 'close' && !this.traces.has(effect.issue)) this.landed.push(effect.issue);
  }

  private raise(...event: Parameters<typeof jobAfter>): void {
    const job = jobAfter(...event);
    if (job === 'wake') this.wake('other events');
    else if (job) this.queueTick(event[0].endsWith('ci') ? 'after CI' : 'other events');
  }

  private wake(purpose: Purpose): void {
    this.fleet.job(purpose, (end) => {
      end();
      this.queueTick(purpose);
    });
  }

  /** A run on a head that has since been replaced still ends, and still raises its event. */
  private startCi(): void {
    const { repository, fleet } = this;
    for (const [oid, branch] of this.heads) {
      if (this.checked.has(oid)) continue;
      this.checked.add(oid);
      repository.report(oid, { name: 'build', state: 'pending' });
      fleet.job('CI', (end) =>
        fleet.after(CI, () => {
          end();
          repository.report(oid, { name: 'build', state: 'passed' });
          this.focus?.stir(present(issueOfBranch(branch)));
          const pull = repository.pulls.find((one) => one.branch === branch);
          this.raise(repository.at(pull ? branch : oid).oid === oid ? 'ci' : 'replaced ci', pull?.base);
        }),
      );
    }
    this.heads.clear();
  }

  private startLeg(hold: Hold): void {
    const { fleet, traces } = this;
    const { kind, issue } = hold;
    const purpose = purposeOf(hold, traces.has(issue) && !this.joined.includes(issue));
    const found: Partial<Result> = kind === 'reaim' ? { message: 'It fits.' } : {};
    if (kind === 'build' && traces.get(issue)?.reaim) found.revealed = ['News.'];
    const { reaim } = present(this.orders.get(hold));
    if (reaim) found.reaim = { ...reaim, message: 'It fits.' };
    const weighing = reaim ? present(traces.get(issue)).reaim : 0;
    const tests = this.testAhead(hold, found);
    fleet.job(purpose, (end) => {
      const goOn = (): void => {
        if (!tests.next().done) return fleet.after(TESTS, goOn);
        this.focus?.stir(issue);
        this.finish(hold, found);
        end();
        this.wake(purpose);
      };
      fleet.after(agentMinutes(traces, hold) + (kind === 'reaim' ? 0 : TESTS) + weighing, goOn);
    });
  }

  /** What src/worker/line.ts does with git. It yields for each run of the tests. */
  private *testAhead(hold: Hold, found: Partial<Result>): Generator<void> {
    const { repository } = this;
    const line = this.orders.get(hold)?.line;
    if (!line) return;
    const after = repository.pulls.find(({ branch }) => issueOfBranch(branch) === line.after)?.branch ?? line.root;
    const top = line.after ? repository.heads.get(after) : hold.base;
    if (!top || (line.after && !tracesIn(repository.at(top).tree).includes(line.after))) return;
    let tree = treeWith(repository.at(top).tree, hold.issue);
    if (line.after) yield void (found.rebased = passing(tree));
    for (const { issue, claims } of line.followers) {
      const head = this.ledger.items[issue]?.saved?.head;
      if (!head) return;
      tree = treeWith(tree, issue);
      yield void (found.followers ??= []).push({ issue, head, evidence: passing(tree, claims.scenarios) });
    }
  }
}
