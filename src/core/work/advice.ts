import JSON5 from 'json5';
import { explain, Failure } from '../failure.js';
import type { WorkKind } from '../ledger/ledger.js';

/** How much of an advising agent's final message a result keeps. */
export const MAX_MESSAGE = 30_000;

/** Work whose result is the agent's message. It changes no code, and costs no Trace an attempt. */
export function isAdvice(kind: WorkKind): boolean {
  return kind === 'review' || kind === 'reaim' || kind === 'draft' || kind === 'consult';
}

/**
 * The structured part of a message: its last `json` block, or all of it if it is an object. Undefined if it has none.
 * One that `read` refuses gives the reason instead.
 */
export function readAdvice<T extends object>(
  message: string,
  read: (value: unknown, source: string) => T,
): T | string | undefined {
  const opening = [...message.matchAll(/^[ \t]*```json[ \t]*\r?$/gim)].at(-1);
  const block = opening && message.slice(opening.index + opening[0].length).split(/^[ \t]*```/m)[0];
  const json = block ?? (/^\s*\{/.test(message) ? message : undefined);
  if (json === undefined) return undefined;
  try {
    return read(JSON5.parse(json), 'Its JSON');
  } catch (error) {
    return error instanceof Failure ? error.message : explain(error);
  }
}
