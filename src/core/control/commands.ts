import { markerKey } from '../markers.js';
import { parseBody } from '../spec/markdown.js';
import { DAY, type Instant } from '../time.js';

/** How far back a tick looks for commands, and so how long it remembers those it has handled. */
export const COMMAND_WINDOW = 7 * DAY;

export interface Request {
  name: string;
  /** The issue that it names, or else the one that it was written on. */
  subject: number;
}

/** A comment that holds one or more `/plate` lines. */
export interface Command {
  id: number;
  issue: number;
  by: string;
  at: Instant;
  requests: Request[];
}

/** Lines that start with `/plate`, outside quotations, lists and code. The engine's own comments never steer it. */
export function parseRequests(body: string, issue: number): Request[] {
  if (!/\/plate/i.test(body) || markerKey(body)) return [];
  return parseBody(body)
    .filter((token) => token.type === 'paragraph')
    .flatMap((token) => [...token.raw.matchAll(/^ {0,3}\/plate(?!\S)[ \t]*([^\s.!,]*)[ \t]*(?:#?(\d{1,9})\b)?/gim)])
    .map(([, name = '', subject]) => ({ name: name.toLowerCase(), subject: Number(subject ?? issue) }));
}

/** Whether a request is about an Epic, which must then be read. */
export function namesEpic({ name }: Request): boolean {
  return name === 'plan' || name === 'go';
}
