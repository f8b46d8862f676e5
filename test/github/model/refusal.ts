import type { Credential } from './accounts.js';

/** Something that GitHub would refuse too. `details` joins `message` in the REST reply. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

/** Something that GitHub may well do, but this server does not. It is recorded as a problem. */
export class NotModelled extends Error {
  constructor(what: string) {
    super(`The local GitHub does not implement ${what}.`);
  }
}

export function notFound(message = 'Not Found'): never {
  throw new Refusal(404, message);
}

export function forbidden(by: Credential): never {
  throw new Refusal(
    403,
    by.kind === 'user' ? 'Must have push access to repository' : 'Resource not accessible by integration',
  );
}

export function invalid(resource: string, error: { code?: string; field?: string; message?: string }): never {
  throw new Refusal(422, 'Validation Failed', { errors: [{ resource, code: 'custom', ...error }] });
}

export function checkLength(resource: string, field: 'body' | 'title', text: string | null | undefined): void {
  const limit = field === 'body' ? 65_536 : 256;
  if (text && text.length > limit && [...text].length > limit) {
    invalid(resource, { field, message: `${field} is too long (maximum is ${limit} characters)` });
  }
}
