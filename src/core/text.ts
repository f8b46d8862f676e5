import { createHash } from 'node:crypto';

/** One line with no control or invisible characters, cut to `limit`. */
export function oneLine(text: string, limit: number = 200): string {
  const flat = text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/\p{Cf}/gu, '')
    .trim();
  return flat.length > limit ? `${flat.slice(0, limit - 1).replace(/\p{Cs}$/u, '')}…` : flat;
}

/** Other people's text as a Markdown code span, where it cannot link, mention, close an issue or become a marker. */
export function quote(text: string, limit?: number): string {
  return `\`${oneLine(text, limit).replaceAll('`', "'") || ' '}\``;
}

/** At most five entries, then a count. */
export function list(entries: readonly string[]): string {
  const rest = entries.length - 5;
  return entries.slice(0, 5).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

export function issueList(numbers: readonly number[]): string {
  return list(numbers.map((number) => `#${number}`));
}

export function count(amount: number, noun: string): string {
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ',')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(2)}`;
}

/** A short fingerprint of any JSON value. */
export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 20);
}

/** A body without what GitHub or its editor may change in saving it: line ends, and space at either end. */
export function asSaved(body: string): string {
  return body.replaceAll('\r\n', '\n').trim();
}
