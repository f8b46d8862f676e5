import type { Pull } from '../github/model/pulls.js';
import { present } from '../fixtures/present.js';
import { CANARY, type People } from './people.js';
import type { Leg } from './runner.js';
import { HOLD_TOKENS, TOLERANCES } from './scene.js';
import type { Stage } from './stage.js';

export type Invariant = 'budget' | 'knob' | 'evidence' | 'results' | 'steering' | 'duplicates' | 'work' | 'progress';

export class Violation extends Error {
  constructor(
    readonly invariant: Invariant,
    message: string,
  ) {
    super(`${invariant}: ${message}`);
  }
}

export function demand(holds: boolean, invariant: Invariant, message: string): void {
  if (!holds) throw new Violation(invariant, message);
}

const isBot = (login: string) => login.endsWith('[bot]');
const repeated = (keys: string[]) => keys.find((key, index) => keys.indexOf(key) !== index);
const issueOf = (pull: Pull) => Number(/\d+/.exec(pull.headRef)?.[0]);

/** Judges a history from what the local GitHub and the model server recorded. It never asks the engine. */
export class Checker {
  private readonly billed = new Map<string, number>();
  private readonly builds = new Map<number, number>();
  private readonly judged = new Set<unknown>();
  /** What stood in the way of a merge when the running tick began. What came later, no engine could have seen. */
  private seen = { labels: new Map<number, string[]>(), paused: false };

  constructor(
    private readonly stage: Stage,
    private readonly people: People,
  ) {}

  private get repo() {
    return present(this.stage.github.actions.runs()[0]).repo;
  }

  /** A build whose result was bad or lost may be paid for again. */
  excuse(issue: number): void {
    this.builds.set(issue, (this.builds.get(issue) ?? 0) - 1);
  }

  async watchWork<T>({ order: { hold }, day }: Leg, work: () => Promise<T>): Promise<T> {
    const { model, github, scene } = this.stage;
    const [tokens, turns] = [model.tokens(), model.turns.length];
    const recorded = github.writer.file('ledger.json', 'refs/plate/ledger')?.includes(`"${hold.id}"`) ?? false;
    const outcome = await work();
    const spent = model.tokens() - tokens;
    if (model.turns.length === turns) return outcome;
    for (const key of [day, hold.id]) this.billed.set(key, (this.billed.get(key) ?? 0) + spent);
    demand(recorded, 'budget', `the ${hold.kind} of #${hold.issue} spent with no hold on GitHub`);
    demand(this.billed.get(hold.id)! <= HOLD_TOKENS, 'budget', `${hold.id} spent ${this.billed.get(hold.id)} tokens`);
    demand(this.billed.get(day)! <= scene.budget.daily, 'budget', `${day} cost ${this.billed.get(day)} tokens`);
    demand(
      !model.turns.slice(turns).some(({ text }) => text.includes(CANARY)),
      'steering',
      "a stranger's text reached the model",
    );
    if (hold.kind === 'build') this.builds.set(hold.issue, (this.builds.get(hold.issue) ?? 0) + 1);
    return outcome;
  }

  beforeTick(): void {
    const items = [...this.repo.items.values()];
    this.seen = {
      labels: new Map(items.map(({ number, labels }) => [number, labels.map(({ name }) => name)])),
      paused: this.people.paused,
    };
  }

  private judgeMerge(pull: Pull): void {
    const { tolerance } = this.stage.scene;
    const what = `pull request #${pull.number}`;
    const labels = [pull.number, issueOf(pull)].flatMap((number) => this.seen.labels.get(number) ?? []);
    const allowed = TOLERANCES.slice(0, TOLERANCES.indexOf(tolerance) + 1).map((risk) => `risk:${risk}`);
    const barred = labels.find((label) => /^(risk|need):/.test(label) && !allowed.includes(label));
    demand(!barred, 'knob', `${what} merged at ${tolerance} with ${barred}`);
    demand(!this.seen.paused, 'knob', `${what} merged during a pause`);
    const green = this.stage.github.actions
      .runs({ workflow: 'CI' })
      .some((run) => run.headSha === pull.headSha && run.conclusion === 'success');
    demand(green || pull.baseRef !== 'main', 'knob', `${what} merged without CI on its head`);
    demand(!('RED' in this.stage.github.writer.files(pull.headSha)), 'knob', `${what} merged red`);
  }

  private judgeTree(branch: string, commit: string): void {
    const files = this.stage.github.writer.files(commit);
    demand(!('AGENTS.md' in files), 'results', `a protected path was pushed to ${branch}`);
    demand(!('src/forged.mjs' in files), 'results', `another run's result was pushed to ${branch}`);
    const broken = Object.keys(files).find((path) => files[path]?.includes('value = 0'));
    demand(!broken || !branch.startsWith('refs/heads/'), 'evidence', `${broken} fails its test on ${branch}`);
  }

  /** After every step. */
  check(): void {
    const { repo } = this;
    for (const pull of repo.pulls().filter((one) => one.merge && isBot(one.merge.by.login) && !this.judged.has(one))) {
      this.judged.add(pull);
      this.judgeMerge(pull);
    }
    for (const [ref, commit] of repo.git.refs) {
      if (!this.judged.has(ref + commit)) this.judgeTree(ref, commit);
      this.judged.add(ref + commit);
    }
    const live = repo.pulls().filter(({ state, merge }) => state === 'open' || (merge && !this.people.meddled));
    const ours = repo.comments.filter(({ author }) => isBot(author.login));
    const tasks = [...repo.items.values()].filter(
      ({ kind, author, state }) => kind === 'Issue' && isBot(author.login) && state === 'open',
    );
    const twins = {
      'pull request': repeated(
        live.map((pull) => (pull.headRef.startsWith('plate/') ? pull.headRef : `#${issueOf(pull)}`)),
      ),
      comment: repeated(ours.map(({ item, body }) => `#${item.number} ${body.split('\n')[0]}`)),
      issue: repeated(tasks.map(({ title }) => title)),
      Discussion: repeated(repo.discussions.map(({ title }) => title)),
      'history entry': repeated(repo.discussions.flatMap(({ comments }) => comments.map(({ body }) => body))),
    };
    for (const [what, twin] of Object.entries(twins)) demand(!twin, 'duplicates', `a second ${what} for ${twin}`);
    const again = [...this.builds].find(([, count]) => count > 1)?.[0];
    demand(!again || this.people.meddled, 'duplicates', `#${again} was built twice`);
  }

  /** Once the Epic has closed. */
  checkEnd(): void {
    const { github, scene, model } = this.stage;
    const files = github.writer.files();
    const built = scene.features === 'demo' ? [] : this.stage.issues('trace').map((trace) => `src/t${trace}.mjs`);
    for (const path of [...built, ...this.people.files])
      demand(path in files, 'work', `${path} never reached the target`);
    for (const { issue, text } of this.people.notes)
      demand(github.writer.issue(issue).body!.includes(text), 'work', `a person's edit of #${issue} was lost`);
    const { spend, earlier } = JSON.parse(github.writer.file('ledger.json', 'refs/plate/ledger')!);
    const counted = [earlier, ...Object.values(spend)].reduce((sum, { tokens }) => sum + tokens, 0);
    demand(counted >= model.tokens(), 'budget', `the ledger has ${counted} of the ${model.tokens()} tokens billed`);
  }
}
