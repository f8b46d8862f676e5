import type { Wait } from '../core/effects.js';

export function waitSentence({ issue, what = 'The engine', reason, fix }: Omit<Wait, 'is'>): string {
  return `${issue ? `#${issue}` : what} waits: ${reason}.${fix ? ` ${fix}` : ''}`;
}

export function bullets(lines: readonly string[]): string {
  return lines.map((line) => `- ${line}`).join('\n');
}

/** A headed list, or nothing when it is empty. */
export function listSection(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`### ${heading}`, bullets(lines)] : [];
}

/** What needs a person comes first. */
export function waitSections(waits: readonly Wait[]): string[] {
  const sentences = (person: boolean): string[] =>
    waits.filter(({ until }) => (until === 'person') === person).map(waitSentence);
  return [...listSection('Needs a person', sentences(true)), ...listSection('Waiting', sentences(false))];
}
