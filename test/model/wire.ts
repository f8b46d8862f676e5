import type { Entry, Json, ProtocolName, Tokens } from './script.js';

/** What the model answers, before it is put in a protocol's shape. */
export interface Completion {
  id: string;
  model: string;
  text: string;
  call?: { name: string; input: unknown };
  choices: number;
  /** The output limit cut it off. */
  cut: boolean;
  /** Left out where the reply is to carry no usage. */
  usage?: Tokens;
}

export interface Wire {
  name: ProtocolName;
  path: RegExp;
  /** Throws where the real provider answers 400. */
  read(body: Json): { entries: Entry[]; tools: string[]; limit?: number; choices?: number };
  whole(completion: Completion): unknown;
  /** The data of each event. One with a `type` is also named by it. */
  events(completion: Completion, body: Json): Json[];
}

export const list = (value: Json): Json[] => [value ?? []].flat();

/** The text of a string or a list of parts. */
export const plain = (content: Json): string =>
  list(content)
    .map((part) => (typeof part === 'string' ? part : (part.text ?? '')))
    .join('\n');

export const allInput = (usage: Tokens) => usage.input + usage.cacheRead + usage.cacheWrite;

export const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, i) => make(i));
