import { same, type Json } from './json.js';

interface Encoded {
  value: unknown;
  bytes: Buffer;
}

const COMMA = Buffer.from(',');

const encode = (value: unknown): Encoded => ({ value, bytes: Buffer.from(JSON.stringify(value)) });

const joined = (open: string, parts: Buffer[][], close: string): Buffer[] => [
  Buffer.from(open),
  ...parts.flatMap((part, at) => (at > 0 ? [COMMA, ...part] : part)),
  Buffer.from(close),
];

/**
 * Writes requests as `JSON.stringify` would. The provider gets what the meter read, never the client's own bytes, which
 * it might read differently. A request mostly repeats the last one's lists, whose bytes are used again.
 */
export class Encoder {
  private lists = new Map<string, Encoded[]>();

  bytesOf(body: Json): Buffer {
    const lists = new Map<string, Encoded[]>();
    const given = Object.entries(body).filter(([, value]) => value !== undefined);
    const fields = given.map(([name, value]) => {
      const key = `${JSON.stringify(name)}:`;
      if (!Array.isArray(value)) return [Buffer.from(key), encode(value).bytes];
      const items = value.map((item: unknown, at) => {
        const last = this.lists.get(name)?.[at];
        return last && same(last.value, item) ? last : encode(item);
      });
      lists.set(name, items);
      return joined(
        `${key}[`,
        items.map(({ bytes }) => [bytes]),
        ']',
      );
    });
    this.lists = lists;
    return Buffer.concat(joined('{', fields, '}'));
  }
}
