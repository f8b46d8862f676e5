import { Failure } from '../../../core/failure.js';
import { isCount, type Json } from '../json.js';

/** Checks part of a request against what we can bound, and notes where its bytes misstate its tokens. */
export class Inspection {
  /** Tokens to add to the part's size in bytes. */
  surcharge = 0;

  constructor(
    private readonly imageTokens: number,
    private readonly allowed: readonly string[],
  ) {}

  /** Refuses any value but the known ones. Leaving it out is always fine. */
  only(what: string, value: unknown, known: readonly string[]): void {
    if (value === undefined || value === null) return;
    if (typeof value === 'string' && (known.includes(value) || this.allowed.includes(value))) return;
    this.refuse(`the ${what} ${JSON.stringify(value).slice(0, 80)}`);
  }

  fields(object: Json, known: readonly string[]): void {
    for (const [name, value] of Object.entries(object)) if (value !== null) this.only('field', name, known);
  }

  /** A limit or a number of choices. Providers read zero, negatives and strings in ways of their own. */
  positive(name: string, value: unknown, fallback: number): number {
    if (value === undefined || value === null) return fallback;
    return isCount(value) && value > 0 ? value : this.refuse(`a ${name} that is not a positive whole number`);
  }

  /** An image costs by its pixels, not its bytes. One by URL would also have the provider fetch for the agent. */
  image(inlineData: unknown): void {
    if (typeof inlineData !== 'string') this.refuse('an image that is not inline');
    this.surcharge += this.imageTokens - inlineData.length;
  }

  imageUrl(url: unknown): void {
    this.image(typeof url === 'string' && url.startsWith('data:image/') ? url : undefined);
  }

  refuse(what: string): never {
    throw new Failure(
      'refused',
      `The meter cannot bound the cost of ${what}.`,
      "Send text, inline images and the client's own tools only.",
    );
  }
}
