/** GitHub's limit is 65,536 characters or so; bytes are the safer measure. */
export const BODY_BYTES = 60_000;

const NOTE = '\n\n_Cut short to fit._';

/** Drops whole lines from the end until the text fits. */
export function fit(text: string, bytes: number = BODY_BYTES): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  const kept = Buffer.from(text)
    .subarray(0, Math.max(0, bytes - NOTE.length))
    .toString();
  return kept.slice(0, Math.max(0, kept.lastIndexOf('\n'))) + NOTE;
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** A code block that nothing inside can close. */
export function fenced(text: string, language: string = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  // A pipe ends a cell even inside a code span.
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replace(/(?<!\\)\\*\|/g, '\\|')).join(' | ')} |`;
  return [head, head.map(() => '---'), ...rows].map(line).join('\n');
}

/** The first entries whose lines, with their marks, fit. */
export function within<T>(entries: readonly T[], bytes: number, lineOf: (entry: T) => string = String): T[] {
  let left = bytes;
  return entries.filter((entry) => (left -= Buffer.byteLength(lineOf(entry)) + 5) >= 0);
}

/** Markdown that shows on a click. */
export function folded(summary: string, text: string): string {
  return paragraphs(`<details><summary>${summary}</summary>`, text, '</details>');
}
