import { oneLine } from '../core/text.js';

/** One sentence for a log. The runner obeys `::` at the start of a line and `##[` anywhere in it, so neither gets through. */
export function logLine(sentence: string, dryRun: boolean = false): string {
  return `- ${dryRun ? '(dry run) ' : ''}${oneLine(sentence, 2000).replaceAll('##[', '## [')}`;
}
