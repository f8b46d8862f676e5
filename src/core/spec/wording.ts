const BLANKS = /\{\{[^{}]*\}\}|(?<!\S)\[(?:name|title|[xX ])\]|\b(?:as an?|i want|so that|tbd|todo)\b/gi;

/** Whether text says anything once a template's blanks are taken out. */
export function isFilled(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text.replace(BLANKS, ''));
}

/** Text with one kind of quote, dash and space. */
export function plainMarks(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/["'`‘’“”„«»]/g, '"')
    .replace(/\p{Pd}+/gu, '-')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Names match whatever their case, spacing, emphasis and kind of quotes or dashes. */
export function nameKey(name: string): string {
  return plainMarks(name)
    .toLowerCase()
    .replace(/["*\\]/g, '')
    .replace(/[ _-]+/g, ' ')
    .replace(/\.$/, '')
    .trim();
}
