import { once } from 'node:events';
import { createParser } from 'eventsource-parser';
import type { Call } from './call.js';
import { objectsOf, parseJson } from './json.js';
import type { Stop } from './meter.js';
import type { Reported, UsageReader } from './protocols/protocol.js';
import type { Answer } from './provider.js';
import { stopOf, streamStop } from './stops.js';

export interface Relayed {
  reported: Reported | undefined;
  /** What went wrong at the provider on the way. */
  trouble: Stop | null;
  /** False if either side hung up. */
  whole: boolean;
}

/** Passes a reply on as it arrives, reading its usage. The caller ends the response, once it has settled. */
export async function relay(answer: Answer, { response, signal }: Call, readUsage: UsageReader): Promise<Relayed> {
  const relayed: Relayed = { reported: undefined, trouble: null, whole: false };
  const read = (data: string): void => {
    for (const event of objectsOf(parseJson(data))) {
      relayed.reported = readUsage(event) ?? relayed.reported;
      relayed.trouble ??= streamStop(event);
    }
  };
  const events = answer.type.includes('text/event-stream')
    ? createParser({
        onEvent: ({ data }) => {
          read(data);
        },
      })
    : null;
  let document = '';
  try {
    response.writeHead(answer.status, { 'content-type': answer.type });
    for await (const text of answer.body) {
      const flowing = response.write(text);
      if (events) events.feed(text);
      else document += text;
      if (!flowing) await once(response, 'drain', { signal });
    }
    // Ends a last event that came without its blank line.
    events?.feed('\n\n');
    relayed.whole = true;
  } catch {
    if (!signal.aborted && !relayed.reported) relayed.trouble ??= stopOf('outage', 'The provider broke off a reply.');
  }
  read(document);
  return relayed;
}

export async function readText(answer: Answer): Promise<string> {
  let text = '';
  for await (const chunk of answer.body) text += chunk;
  return text;
}
