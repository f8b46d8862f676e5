import { markerKey } from '../markers.js';
import { parseBody } from '../spec/markdown.js';
import { DAY, type Instant } from '../time.js';

/** How far back a tick looks for commands, and so how long it remembers those it has handled. */
export const COMMAND_WINDOW = 7 * DAY;

/** The words of an idea may begin with a number, so after `draft` only `#12` names an issue. */
const COMMAND = /^ {0,3}\/plate(?!\S)[ \t]*([^\s.!,]*)[ \t]*(?:(?:#|(?<!draft[ \t]*)q?)(\d{1,9})\b[.:)]?)?/i;

export interface Request {
  name: string;
  /** The issue that it names, or else the one that it was written on. */
  subject: number;
  named: boolean;
  /** What follows, up to the next command. */
  text: string;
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
  const requests: Request[] = [];
  for (const { type, raw } of parseBody(body)) {
    for (const line of raw.split(/(?<=\n)/)) {
      const [start, name = '', number] = (type === 'paragraph' && COMMAND.exec(line)) || [];
      const last = requests.at(-1);
      if (start)
        requests.push({
          name: name.toLowerCase(),
          subject: Number(number ?? issue),
          named: Boolean(number),
          text: line.slice(start.length),
        });
      // An email reply ends with the message that it quotes.
      else if (last && type !== 'blockquote') last.text += line;
    }
  }
  return requests.map((request) => ({ ...request, text: request.text.trim() }));
}

/** Whether a request is about an Epic, which must then be read. */
export function namesEpic({ name }: Request): boolean {
  return name === 'plan' || name === 'go';
}
