import type { Config } from '../config/config.js';
import type { Catalog } from '../procedures/catalog.js';
import type { Rules } from '../stack/pull.js';
import { type Caller, namesIn } from './caller.js';
import type { Workflow } from './workflow.js';

/** The names of a repository's secrets or variables. Where the list is not `whole`, a name's absence shows nothing. */
export interface Stored {
  names: string[];
  whole: boolean;
}

/** Whom the workflow acts as: GITHUB_TOKEN, a GitHub App, or the owner of a personal token. */
export type Actor = 'actions' | 'app' | 'person';

/** What a repository's files say about how the engine runs there. */
export interface SetupFiles {
  config: Config;
  hasPlate: boolean;
  target: string;
  /** The target's. */
  workflows: Workflow[];
  caller?: Caller;
  catalog?: Catalog;
}

export interface TargetRules extends Rules {
  /** The types of the ruleset rules on the target, and on a branch of each kind that the engine pushes. */
  types: string[];
  pushed: Record<string, string[]>;
  /** Whether some merge method is allowed both by the repository and by the rules. */
  canMerge: boolean;
}

/** With GitHub's settings. Each is absent where the token may not read it. */
export interface Setup extends SetupFiles {
  secrets?: Stored;
  variables?: Stored;
  /** Known for certain only from inside the workflow. */
  actor?: Actor;
  discussionsOn?: boolean;
  actionsMayOpenPulls?: boolean;
  /** GitHub's word for the caller workflow, such as `disabled_inactivity`. */
  callerState?: string;
  rules?: TargetRules;
  /** The checks seen on recent commits. Read only when a needed one is no workflow's job. */
  reported?: string[];
}

/** Whether one of the caller's inputs has a value. Undefined where that rests on what could not be read. */
export function isGiven({ caller, secrets, variables }: Setup, input: string): boolean | undefined {
  const expression = caller?.given[input] ?? '';
  const lookUp = (names: string[], stored: Stored | undefined): (boolean | undefined)[] =>
    names.map(
      (name) => stored?.names.includes(name) || (stored?.whole && !caller?.job.fields.environment ? false : undefined),
    );
  const found = [
    ...lookUp(
      namesIn(expression, 'secrets').filter((name) => name !== 'GITHUB_TOKEN'),
      secrets,
    ),
    ...lookUp(namesIn(expression, 'vars'), variables),
  ];
  if (found.length === 0) return expression !== '' && !/\bgithub[._]token\b/i.test(expression);
  return found.includes(true) || (found.includes(undefined) ? undefined : false);
}

export function actorOf(setup: Setup): Actor | undefined {
  if (setup.actor || !setup.caller) return setup.actor;
  const [app, token] = [isGiven(setup, 'app-key'), isGiven(setup, 'github-token')];
  // A token that an earlier step minted is an App's.
  if (app || /\b(steps|needs)\./.test(setup.caller.given['github-token'] ?? '')) return 'app';
  if (app === undefined || token === undefined) return undefined;
  return token ? 'person' : 'actions';
}
