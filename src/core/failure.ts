/**
 * - `input`: the user's file, argument or issue is wrong.
 * - `refused`: GitHub or git said no to one request, and nothing changed.
 * - `changed`: as `refused`, but because something moved since we looked. Looking again may clear it.
 * - `interrupted`: a request was dropped or met a server error. It may have taken effect, and may work next time.
 * - `unavailable`: a service or program cannot be reached or used.
 * - `lease`: another tick has the ledger.
 */
export type FailureKind = 'input' | 'refused' | 'changed' | 'interrupted' | 'unavailable' | 'lease';

/** A failure we expect. Hosts print its message and fix, never a stack trace. */
export class Failure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    /** The smallest action that would clear it. */
    readonly fix: string = '',
  ) {
    super(message);
  }
}

/** What happened and what to do about it, for anything that was thrown. */
export function explain(error: unknown): string {
  if (error instanceof Failure) return `${error.message} ${error.fix}`.trim();
  return error instanceof Error ? error.message : String(error);
}
