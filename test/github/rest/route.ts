import type { components, paths } from '@octokit/openapi-types';
import type { Credential, Level, Scope } from '../model/accounts.js';
import type { Repository } from '../model/repository.js';
import type { World } from '../model/world.js';

export type Schemas = components['schemas'];

type Method = 'get' | 'post' | 'put' | 'patch' | 'delete';

/** Every route in GitHub's description, such as `GET /repos/{owner}/{repo}`. */
export type RouteName = {
  [P in keyof paths]: {
    [M in Method & keyof paths[P]]: paths[P][M] extends { responses: unknown } ? `${Uppercase<M>} ${P}` : never;
  }[Method & keyof paths[P]];
}[keyof paths];

type At<T, Key> = Key extends keyof T ? NonNullable<T[Key]> : never;
type Operation<R> = R extends `${infer M} ${infer P}` ? At<At<paths, P>, Lowercase<M>> : never;
type Json<Message> = Message extends { content: { 'application/json': infer Body } } ? Body : undefined;
type WithoutBigInts<T> = { [Key in keyof T]: Exclude<T[Key], bigint> };
type Responses<R> = At<Operation<R>, 'responses'>;

/** The body of a route's successful reply. */
export type Success<R> = Json<Responses<R>[keyof Responses<R> & (200 | 201 | 202 | 204)]>;

export interface Call<R> {
  world: World;
  by: Credential;
  /** The one in the path. */
  repo: Repository;
  path: WithoutBigInts<At<At<Operation<R>, 'parameters'>, 'path'>>;
  query: At<At<Operation<R>, 'parameters'>, 'query'>;
  body: NonNullable<Json<At<Operation<R>, 'requestBody'>>>;
  /** The status is by default 204 for no body, and otherwise the first that the description lists. */
  reply: { status?: number; headers: Record<string, string> };
  /** Cuts out the page that was asked for, and sets the Link header. */
  page: <T>(items: T[]) => T[];
}

/** `metadata:read` is for routes that anyone may call, or that check for themselves. `app-jwt` takes no token. */
export type Access = `${Scope}:${Level}` | 'app-jwt';

type Handler<R> = [Success<R>] extends [undefined] ? (call: Call<R>) => void : (call: Call<R>) => Success<R>;

export interface Route {
  name: string;
  access: Access;
  handle(call: Call<never>): unknown;
}

/** The compiler holds the handler to GitHub's description of the route. After adding one, run extract-openapi.ts. */
export function route<R extends RouteName>(name: R, access: Access, handle: Handler<R>): Route {
  return { name, access, handle };
}

export const REPO = '/repos/{owner}/{repo}';
