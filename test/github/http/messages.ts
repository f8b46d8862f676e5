import type { IncomingHttpHeaders } from 'node:http';
import { Refusal } from '../model/refusal.js';
import type { Exchange } from './traffic.js';

export interface Request {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  /** From the Authorization header, in any of its schemes. Empty if there is none. */
  token: string;
  body: Buffer;
}

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  body?: Buffer | string;
}

/** A request that has been understood but not performed, so that a fault can come between. */
export interface Pending extends Pick<Exchange, 'service' | 'summary' | 'write' | 'body'> {
  perform(exchange: Exchange): Reply | Promise<Reply>;
  /** Only a push has this. */
  rejectPush?: (reason: string) => Reply;
  /** Words a refusal as this service does. */
  refuse(refusal: Refusal): Reply;
}

export function json(status: number, value: unknown, headers: Record<string, string> = {}): Reply {
  if (value === undefined) return { status, headers };
  return {
    status,
    headers: { 'content-type': 'application/json; charset=utf-8', ...headers },
    body: JSON.stringify(value),
  };
}

/** GitHub reads a body as JSON whatever its content type. Call `check` when performing the request. */
export function readJson({ body }: Request): { value: unknown; check(): void } {
  try {
    return { value: body.length > 0 ? JSON.parse(body.toString()) : undefined, check() {} };
  } catch {
    return {
      value: undefined,
      check() {
        throw new Refusal(400, 'Problems parsing JSON');
      },
    };
  }
}

export function readToken(authorization = ''): string {
  const [scheme = '', value = ''] = authorization.split(/\s+/);
  if (scheme.toLowerCase() !== 'basic') return value;
  const [user = '', password] = Buffer.from(value, 'base64').toString().split(':');
  return password && password !== 'x-oauth-basic' ? password : user;
}
