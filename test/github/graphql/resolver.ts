import { demand } from '../model/access.js';
import type { Credential, Scope } from '../model/accounts.js';
import type { MergeState } from '../model/mergeability.js';
import type { Pull } from '../model/pulls.js';
import { notFound } from '../model/refusal.js';
import type { Repository } from '../model/repository.js';
import type { World } from '../model/world.js';

export interface Context {
  world: World;
  by: Credential;
  cost: { points: number; nodes: number };
  /** So that a request which names a pull request twice asks only once. */
  mergeStates: Map<Pull, MergeState>;
}

/**
 * The fields of one GraphQL type that are implemented. A resolver names the arguments that it honours by reading them:
 * any other that a query passes is an error. An object's `kind` is its GraphQL type.
 */
export type Fields<Source> = Record<string, (source: Source, args: never, context: Context) => unknown>;

export type Resolvers = Record<string, Fields<never>>;

/** Fields that are the source's properties of the same names. */
export function own<Source>(...names: (keyof Source & string)[]): Fields<Source> {
  return Object.fromEntries(names.map((name) => [name, (source: Source) => source[name]]));
}

/** Makes each field need read permission on the source's repository. */
export function needing<Source>(
  scope: Scope,
  repoOf: (source: Source) => Repository,
  fields: Fields<Source>,
): Fields<Source> {
  const guarded: Fields<Source> = {};
  for (const [name, resolve] of Object.entries(fields)) {
    guarded[name] = (source, args, context) => {
      demand(context.by, repoOf(source), scope, 'read');
      return resolve(source, args, context);
    };
  }
  return guarded;
}

export function nodeWithId<T extends { kind: string }>(world: World, id: string, ...kinds: T['kind'][]): T {
  const node = world.nodes.get(id);
  if (!node || (kinds.length > 0 && !kinds.includes(node.kind)))
    notFound(`Could not resolve to a node with the global id of '${id}'.`);
  return node as unknown as T;
}
