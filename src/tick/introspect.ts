import { COMMAND_WINDOW, type Command, namesEpic } from '../core/control/commands.js';
import { Failure } from '../core/failure.js';
import type { Ledger } from '../core/ledger/ledger.js';
import { remembered } from '../core/remember.js';
import type { Role, Run, Snapshot } from '../core/snapshot.js';
import { unitsOf } from '../core/spec/tree.js';
import { issueOfBranch } from '../core/stack/branches.js';
import { readCiWorkflow } from '../core/stack/workflows.js';
import { after, type Instant } from '../core/time.js';
import { LIST_LAG } from '../github/client.js';
import { type IsOurs, readRecentComments, type Recent } from '../github/comments.js';
import { discussionAsk } from '../github/discussions.js';
import { People } from '../github/people.js';
import { endedPullsAsk, openPullAsk, readEndedPulls, readOpenPulls } from '../github/pulls.js';
import { catalogOf } from '../procedures/built-ins.js';
import { type PullSummary, readRepository, type Repository } from '../github/repository.js';
import { readRules } from '../github/rules.js';
import { type Ask, Sweep } from '../github/sweep.js';
import type { Inspection } from '../procedures/inspection.js';
import { readAnswers } from '../store/answers.js';
import { readEndings } from '../store/endings.js';
import { readLedger } from '../store/ledger-discussion.js';
import { withLedger } from '../store/ledger-lookup.js';
import { hasGone, isSameProcess } from '../store/owners.js';
import { readDrafting } from './drafting.js';
import { expectedForMerging, readMerging, readPushes } from './candidates.js';
import { EpicReader } from './epics.js';
import { readVouched } from './vouched.js';
import type { World } from './world.js';

/** What a tick reads once. The rest, its own writes change. */
export interface Reading {
  world: World;
  repository: Repository;
  /** As it was last read. */
  latest: Repository;
  people: People;
  isOurs: IsOurs;
  /** The comments with a marker that this token has lately written. */
  written: Recent['marked'];
  specs: EpicReader;
  /** The tick's first reading, which also holds the Discussion as the tick found it. */
  first: Sweep;
  once: Pick<Snapshot, 'run' | 'ledger' | 'rules' | 'commands' | 'endings'>;
}

async function keep<T>(all: readonly T[], test: (one: T) => Promise<boolean>): Promise<T[]> {
  const kept: T[] = [];
  for (const one of all) if (await test(one)) kept.push(one);
  return kept;
}

/** Whether the lease is that of a tick that has died. One that is alive refuses us. */
async function isAbandoned({ github, owner, now }: World, { lease }: Ledger): Promise<boolean> {
  if (!lease || lease.until <= now() || isSameProcess(lease.owner, owner)) return false;
  if (await hasGone(github, owner, lease.owner)) return true;
  throw new Failure('lease', `Another tick has the ledger until ${lease.until}.`, 'Run again after that.');
}

/** GitHub's list of open pull requests, with ours that are too new for it. */
function withNewest({ pulls }: Repository, { opened = [] }: Ledger, now: Instant): PullSummary[] {
  return [
    ...pulls,
    ...opened.filter(({ number, at }) => now < after(at, LIST_LAG) && !pulls.some((pull) => pull.number === number)),
  ];
}

function branchesIn({ items }: Ledger): string[] {
  return Object.values(items).flatMap(({ branch }) => branch ?? []);
}

/** What a reading will probably ask, going by the ledger and the last list of pull requests. */
function expected(
  { specs, world, once: { run } }: Omit<Reading, 'first'>,
  repository: Repository,
  ledger: Ledger,
): Ask[] {
  const branches = [...branchesIn(ledger), ...(specs.outline.past?.branches ?? [])];
  const open = withNewest(repository, ledger, world.now()).filter(({ branch = '' }) => branches.includes(branch));
  const ended = branches.filter((branch) => !open.some((pull) => pull.branch === branch));
  return [
    ...specs.expected,
    ...open.map((pull) => openPullAsk(pull, repository)),
    ...ended.map((branch) => endedPullsAsk(branch, repository)),
    ...expectedForMerging(repository, { config: repository.config, ledger, run }),
  ];
}

export async function beginReading(world: World, run: Run, waited: boolean = false): Promise<Reading> {
  const { github, now } = world;
  const began = now();
  const [repository, recent] = await Promise.all([
    readRepository(github).then((read) => withLedger(world.mirror, read)),
    readRecentComments(github, after(now(), -COMMAND_WINDOW)),
  ]);
  const { engine } = repository.config;
  const people = new People(github, engine.bots);
  const ledger = await readLedger(github, people, repository, recent);
  if (!world.dryRun && (await isAbandoned(world, ledger)) && !waited) {
    // Its last write may not be in GitHub's lists yet.
    await world.sleep(LIST_LAG);
    return beginReading(world, run, true);
  }
  const [rules, endings] = await Promise.all([
    readRules(github, repository),
    readEndings(world, Object.values(ledger.holds), now(), engine.protected_paths),
  ]);
  const commands = await keep<Command>(
    recent.commands,
    async ({ id, by }) => !ledger.commands[id] && (await people.mayWrite(by)),
  );
  const ours = [repository.viewer, 'github-actions[bot]', ...ledger.identities];
  const isOurs: IsOurs = async (login) => ours.includes(login) || people.mayWrite(login);
  const specs = new EpicReader(github, people, began, ledger.outline);
  const dashboard = repository.discussionsOn && ledger.discussion ? [discussionAsk(ledger.discussion)] : [];
  const reading = {
    world,
    repository,
    latest: repository,
    people,
    isOurs,
    written: recent.marked.filter(({ by }) => by === repository.viewer),
    specs,
    once: { run, ledger, rules, commands, endings },
  };
  const first = new Sweep(github);
  people.expect(first, specs.outline.authors ?? []);
  return { ...reading, first: first.expect([...dashboard, ...expected(reading, repository, ledger)]) };
}

/** GitHub as the tick finds it. Asking again gives the same snapshot. */
export const introspect = remembered((reading: Reading): Promise<Snapshot> =>
  snapshotOf(reading, reading.first, reading.repository, reading.once.ledger),
);

/** GitHub as it is now, read afresh, with the ledger as this tick has it. */
export async function introspectAgain(reading: Reading, ledger: Ledger): Promise<Snapshot> {
  const { github } = reading.world;
  const sweep = new Sweep(github).expect(expected(reading, reading.latest, ledger));
  reading.latest = await readRepository(github, sweep);
  return snapshotOf(reading, sweep, reading.latest, ledger);
}

async function snapshotOf(reading: Reading, sweep: Sweep, repository: Repository, ledger: Ledger): Promise<Snapshot> {
  const { world, people, isOurs, specs, once } = reading;
  const asked = once.commands.flatMap(({ requests }) => requests.filter(namesEpic).map(({ subject }) => subject));
  const { epics, notEpics } = await specs.read(
    sweep,
    once.run.epic ? [...asked, once.run.epic] : asked,
    repository,
    ledger,
  );
  const units = epics.flatMap(unitsOf);
  const numbers = new Set(units.map(({ number }) => number));
  // Anyone may open a pull request between two of our branches, so the author matters.
  const listed = await keep(
    withNewest(repository, ledger, world.now()),
    async ({ branch = '', author }) => numbers.has(issueOfBranch(branch) ?? 0) && isOurs(author),
  );
  const open = await readOpenPulls(world.github, listed, repository, sweep);
  const branches = [...branchesIn(ledger), ...(await specs.pastBranches(sweep, epics, ledger))].filter(
    (branch) => !open.some((pull) => pull.branch === branch),
  );
  const ended = await keep(
    await readEndedPulls(sweep, branches, repository),
    async (pull) => pull.mergedAt !== undefined || isOurs(pull.author),
  );
  const roles = new Map<string, Role>();
  const logins = [...units.map(({ author }) => author), once.run.riskTypedBy, once.run.approve && repository.viewer];
  for (const login of logins) if (login) roles.set(login, await people.role(login));
  const snapshot: Snapshot = {
    ...once,
    now: world.now(),
    identity: repository.viewer,
    discussionsOn: repository.discussionsOn,
    config: repository.config,
    catalog: catalogOf(repository.procedures),
    ledger,
    policy: repository.policy,
    target: repository.target,
    workflows: repository.workflows.flatMap(({ path, text }) => readCiWorkflow(path, text) ?? []),
    roles,
    vouched: await readVouched(reading, { epics, ledger }),
    epics,
    notEpics,
    branches: repository.branches,
    open,
    ended,
    merging: await readMerging(reading, sweep, repository, { config: repository.config, ledger, run: once.run }, open),
    bases: repository.pulls,
    answers: await readAnswers(world.mirror, ledger),
  };
  return {
    ...snapshot,
    merging: await readPushes(reading, sweep, snapshot),
    drafting: await readDrafting(reading, inspectionOf(reading, snapshot)),
  };
}

/** What tools and checks are lent. */
export function inspectionOf(
  { world: { github, mirror }, people, isOurs, repository }: Reading,
  snapshot: Snapshot,
): Inspection {
  return { github, mirror, people, isOurs, repository, snapshot };
}
