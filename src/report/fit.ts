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
