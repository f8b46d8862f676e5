const MASK = '[model key]';
/** Local providers take placeholders such as "none", and masking those would corrupt replies. */
const SHORTEST_SECRET = 8;

/** Keeps the real key out of what a provider sends back. */
export class Redaction {
  private readonly spellings: string[];

  constructor(key: string) {
    const spellings = [key, encodeURIComponent(key), JSON.stringify(key).slice(1, -1), key.replaceAll('/', '\\/')];
    this.spellings = key.length < SHORTEST_SECRET ? [] : [...new Set(spellings)];
  }

  text(text: string): string {
    return this.spellings.reduce((masked, spelling) => masked.replaceAll(spelling, MASK), text);
  }

  /** Holds back only an ending that could be the start of the key, so whole events pass at once. */
  async *stream(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
    const decoder = new TextDecoder();
    let held = '';
    for await (const chunk of chunks) {
      const text = this.text(held + decoder.decode(chunk, { stream: true }));
      const safe = text.length - this.openEnding(text);
      held = text.slice(safe);
      yield text.slice(0, safe);
    }
    yield held + decoder.decode();
  }

  private openEnding(text: string): number {
    const longest = Math.max(0, ...this.spellings.map((spelling) => spelling.length - 1));
    for (let length = Math.min(longest, text.length); length > 0; length--) {
      const ending = text.slice(-length);
      if (this.spellings.some((spelling) => spelling.startsWith(ending))) return length;
    }
    return 0;
  }
}
