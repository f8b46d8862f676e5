import { executeSync, getOperationAST, getVariableValues, Kind, OperationTypeNode } from 'graphql';
import type { GraphQLError, GraphQLFieldResolver } from 'graphql';
import type { Credential } from '../model/accounts.js';
import { RateLimited } from '../model/limiter.js';
import { NotModelled, Refusal } from '../model/refusal.js';
import type { World } from '../model/world.js';
import { price } from './cost.js';
import type { Context } from './resolver.js';
import { githubSchema, parseQuery } from './schema.js';
import { resolvers } from './types/index.js';

export interface Result {
  data?: unknown;
  errors?: { message: string; type?: string }[];
}

const ERROR_TYPES: Record<number, string> = { 403: 'FORBIDDEN', 404: 'NOT_FOUND', 409: 'STALE_DATA' };
const PAGING_FIELDS = /^(\w+Connection\.(nodes|edges|pageInfo|totalCount)|\w+Edge\.(node|cursor)|PageInfo\.\w+)$/;

function readRequest(body: unknown) {
  const { query, variables, operationName } = (body ?? {}) as {
    query?: unknown;
    variables?: Record<string, unknown>;
    operationName?: string;
  };
  if (typeof query !== 'string')
    return { errors: [{ message: 'A query attribute must be specified and must be a string.' }] };
  const { document, errors } = parseQuery(query);
  const operation = document && getOperationAST(document, operationName);
  return { document, operation, variables: variables ?? {}, errors: errors.map((error) => error.toJSON()) };
}

export function describeGraphql(body: unknown) {
  const { operation } = readRequest(body);
  const fields =
    operation?.selectionSet.selections.flatMap((node) => (node.kind === Kind.FIELD ? node.name.value : [])) ?? [];
  const write = operation?.operation === OperationTypeNode.MUTATION;
  return {
    summary: [operation?.operation ?? 'query', ...new Set(fields)].join(' '),
    write,
    creates: write && fields.some((name) => /^(create|add)/.test(name)),
  };
}

/** `charge` is told the query's points before it runs, and may throw `RateLimited`. */
export function executeGraphql(world: World, by: Credential, body: unknown, charge?: (points: number) => void): Result {
  const { document, operation, variables, errors } = readRequest(body);
  if (errors.length > 0) return { errors };
  if (!document || !operation) return { errors: [{ message: 'An operation name is required' }] };
  const schema = githubSchema();
  const values = getVariableValues(schema, operation.variableDefinitions ?? [], variables);
  if (values.errors) return { errors: values.errors.map((error) => error.toJSON()) };
  try {
    const cost = price({ schema, document, operation, variables: values.variableValues }, resolverOf);
    charge?.(cost.points);
    if (cost.nodes > world.settings.heaviestQuery)
      throw new Refusal(422, 'Resource limits for this query exceeded.', { type: 'RESOURCE_LIMITS_EXCEEDED' });
    const result = executeSync({
      schema,
      document,
      operationName: operation.name?.value,
      variableValues: variables,
      contextValue: { world, by, cost, mergeStates: new Map() } satisfies Context,
      fieldResolver,
      typeResolver: (value: { kind: string }) => value.kind,
    });
    const failures = result.errors?.map((error: GraphQLError) => ({
      ...error.toJSON(),
      ...explain(world, error.originalError ?? error),
    }));
    return { data: result.data, errors: failures };
  } catch (error) {
    if (error instanceof RateLimited) throw error;
    return { errors: [explain(world, error as Error)] };
  }
}

function resolverOf(type: string, field: string) {
  const resolve = resolvers[type]?.[field];
  if (resolve) return resolve;
  if (PAGING_FIELDS.test(`${type}.${field}`)) return (source: Record<string, unknown>) => source[field];
  throw new NotModelled(`the GraphQL field ${type}.${field}`);
}

const fieldResolver: GraphQLFieldResolver<unknown, Context, Record<string, unknown>> = (
  source,
  args,
  context,
  info,
) => {
  const resolve = resolverOf(info.parentType.name, info.fieldName);
  const passed = info.fieldNodes[0]?.arguments ?? [];
  if (passed.length === 0) return resolve(source as never, args as never, context);
  const unread = new Set(passed.map(({ name }) => name.value).filter((name) => (args[name] ?? null) !== null));
  const watched = new Proxy(args, { get: (_, name: string) => (unread.delete(name), args[name]) });
  const result = resolve(source as never, watched as never, context);
  if (unread.size > 0 && result !== null && result !== undefined) {
    throw new NotModelled(`the argument "${[...unread].join('", "')}" of ${info.parentType.name}.${info.fieldName}`);
  }
  return result;
};

/** GitHub puts `type` beside `message`, not under `extensions`. */
function explain(world: World, error: Error): { type: string; message: string } {
  if (error instanceof Refusal) {
    const { type, errors } = error.details as { type?: string; errors?: { message?: string }[] };
    const message = errors?.[0]?.message?.replace(/^./, (letter) => letter.toUpperCase()) ?? error.message;
    return { type: type ?? ERROR_TYPES[error.status] ?? 'UNPROCESSABLE', message };
  }
  const missing = error instanceof NotModelled;
  world.problems.push(missing ? error.message : `GraphQL: ${error.stack}`);
  return { type: missing ? 'NOT_IMPLEMENTED' : 'INTERNAL', message: error.message };
}
