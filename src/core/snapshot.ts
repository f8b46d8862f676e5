import type { Config } from './config/config.js';
import type { Command } from './control/commands.js';
import type { Drafting } from './draft/record.js';
import type { Asked } from './draft/request.js';
import type { Ledger, Owner } from './ledger/ledger.js';
import type { Catalog } from './procedures/catalog.js';
import type { Merging } from './merging/candidate.js';
import type { Tolerance } from './risk/levels.js';
import type { Epic } from './spec/tree.js';
import type { Branch } from './stack/branches.js';
import type { EndedPull, OpenPull, Rules } from './stack/pull.js';
import type { CiWorkflow } from './stack/workflows.js';
import type { Instant } from './time.js';
import type { Answer } from './work/errand.js';
import type { Ending } from './work/result.js';

/** What this run was asked to do. */
export interface Run {
  owner: Owner;
  /** How far it goes: record requests only; also settle and deliver; also start work. */
  reach: 'requests' | 'deliver' | 'admit';
  risk?: Tolerance;
  /** The person who typed `risk` into a manual dispatch. */
  riskTypedBy?: string;
  epic?: number;
  /** A procedure to run now. Every tick that serves one request carries the same `request`. */
  procedure?: { id: string; request: string; stop?: boolean };
  /** When the token's owner asked to approve `epic`. */
  approve?: Instant;
  /** A person has just started it, and may have mended what faulted before. */
  afresh?: boolean;
  /** It builds and merges nothing for any Epic. */
  proceduresOnly?: boolean;
  /** How many more things it may report having done. After them it only takes requests and settles. */
  maxSteps?: number;
  /** An idea to draft an Epic from. */
  draft?: Asked;
  /** It asks for a hold, which a later job spends on `iterate`. */
  iterate?: boolean;
}

export type Role = 'maintainer' | 'writer' | 'outsider';

/** Everything that a decision rests on, as it was at `now`. */
export interface Snapshot {
  now: Instant;
  run: Run;
  /** The login of the token in use. */
  identity: string;
  discussionsOn: boolean;
  config: Config;
  catalog?: Catalog;
  ledger: Ledger;
  /** The branch that finished work lands on. */
  target: Branch;
  /** The default branch, which settings and instructions come from. */
  policy: Branch;
  rules: Rules;
  workflows: CiWorkflow[];
  /** Of every author that matters here. Bots that `.plate` names are writers. */
  roles: ReadonlyMap<string, Role>;
  /** Outsiders' issues that, since their approval, only writers and the engine have edited. */
  vouched: ReadonlySet<number>;
  /** Unhandled commands from writers, oldest first. */
  commands: Command[];
  epics: Epic[];
  /** Why an issue that was asked for is not among `epics`. */
  notEpics: ReadonlyMap<number, string>;
  /** Every `trace/`, `task/` and `feature/` branch. */
  branches: Branch[];
  /** Pull requests of those Epics' branches, opened by us or by writers, oldest first. */
  open: OpenPull[];
  ended: EndedPull[];
  /** Pull requests outside Epics that the knob governs. */
  merging?: Merging;
  /** The base of every open pull request, whoever opened it. */
  bases: { number: number; base: string }[];
  /** By hold id, for work that is over. */
  endings: ReadonlyMap<string, Ending>;
  /** By key, for errands that have brought one back. */
  answers: ReadonlyMap<string, Answer>;
  drafting?: Drafting;
}

export function mayWrite({ roles }: Pick<Snapshot, 'roles'>, login: string): boolean {
  return (roles.get(login) ?? 'outsider') !== 'outsider';
}

/** Those that are open and approved. */
export function epicsUnderWay({ epics, ledger }: Snapshot): Epic[] {
  return epics.filter(({ state, number }) => state === 'open' && ledger.epics[number]?.approval);
}
