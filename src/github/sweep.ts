import { ApiFailure, type GitHub, TooHeavy } from './client.js';

/** One field of the repository. */
export interface Ask {
  /** `variable` keeps text out of the query. */
  field: (variable: (text: string) => string) => string;
  /** How much of one request it takes up. GitHub gives a request ten seconds. */
  share: number;
  /** Whether its reader has another way to learn this, so that an error in it only makes it null. */
  optional?: boolean;
}

/** Fields with no variables but `strings`, whose answers are not kept. */
export interface Lead {
  fields: string;
  strings?: Record<string, string | null>;
  alongside?: string;
}

/** Shares are fractions, whose sum may be a hair over. */
const FULL = 1.001;

function keyOf({ field }: Ask): string {
  return field((text) => JSON.stringify(text));
}

function aliasOf({ optional }: Ask, index: number): string {
  return `${optional ? 'maybe' : 'k'}${index}`;
}

/** GitHub ends a query after ten seconds with a 502 or 504, or sooner if it takes too much of something else. */
function isTooHeavy(error: unknown): boolean {
  return error instanceof TooHeavy || (error instanceof ApiFailure && [502, 504].includes(error.status));
}

/**
 * One reading of GitHub, in few requests. What it is told to expect rides along with whatever is asked first, and no
 * field is read twice. A wrong guess costs points, never a wrong answer. After a write, begin another.
 */
export class Sweep {
  private readonly answers = new Map<string, unknown>();
  private readonly expected = new Map<string, Ask>();
  private room = FULL;

  constructor(readonly github: GitHub) {}

  expect(asks: readonly Ask[]): this {
    for (const ask of asks) this.expected.set(keyOf(ask), ask);
    return this;
  }

  /** The answers keep the order of the asks. */
  async read<T>(asks: readonly Ask[]): Promise<T[]> {
    const keyed = asks.map((ask) => [keyOf(ask), ask] as const);
    while (keyed.some(([key]) => !this.answers.has(key))) await this.send(keyed, { fields: '' });
    return keyed.map(([key]) => this.answers.get(key) as T);
  }

  lead<T>(lead: Lead): Promise<T> {
    return this.send([], lead);
  }

  private pack(wanted: readonly (readonly [string, Ask])[]): Map<string, Ask> {
    const packed = new Map<string, Ask>();
    let load = 0;
    for (const [key, ask] of [...wanted, ...this.expected]) {
      if (this.answers.has(key) || packed.has(key)) continue;
      load += ask.share;
      if (load > this.room && (packed.size > 0 || wanted.length === 0)) break;
      packed.set(key, ask);
    }
    return packed;
  }

  private async send<T>(wanted: readonly (readonly [string, Ask])[], lead: Lead): Promise<T> {
    const packed = [...this.pack(wanted)];
    const names = new Map<string, string>();
    const variable = (text: string): string => {
      if (!names.has(text)) names.set(text, `s${names.size}`);
      return `$${names.get(text) ?? ''}`;
    };
    const fields = [lead.fields, ...packed.map(([, ask], index) => `${aliasOf(ask, index)}: ${ask.field(variable)}`)];
    const strings = { ...lead.strings, ...Object.fromEntries([...names].map(([text, name]) => [name, text])) };
    try {
      const data = await this.github.query<Record<string, unknown>>(fields.join('\n'), strings, lead.alongside);
      for (const [index, [key, ask]] of packed.entries()) this.answers.set(key, data[aliasOf(ask, index)]);
      return data as T;
    } catch (error) {
      if (packed.length <= Math.min(1, wanted.length) || !isTooHeavy(error)) throw error;
      this.room = packed.reduce((load, [, { share }]) => load + share, 0) / 4;
      return this.send(wanted, lead);
    }
  }
}
