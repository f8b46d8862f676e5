import { isScalar, parseDocument, visit } from 'yaml';
import { Failure } from '../failure.js';
import { quote } from '../text.js';

/** To YAML a leading star is an alias, and its error speaks of those. */
export function refuseBareStar(text: string, where: string): void {
  if (/^\uFEFF?cadence: +\*[ /,]/m.test(text))
    throw new Failure('input', `${where}: in YAML, a \`cadence\` that starts with \`*\` needs quotes around it.`);
}

/** YAML reads `Fix #12 only` as `Fix` and a comment, and the agent would be paid to follow half a sentence. */
export function refuseCutText(text: string, where: string): void {
  visit(parseDocument(text, { logLevel: 'error' }), {
    Pair(_, { key, value }) {
      const name = isScalar(key) && key.value;
      if (name !== 'prompt' && name !== 'title') return;
      if (!isScalar(value) || value.type !== 'PLAIN' || !/^\w/.test(value.comment ?? '')) return;
      // A comment on a line of its own belongs to the value too, and cuts nothing.
      const [cut] = /^[ \t]+#.*/.exec(text.slice(value.range?.[1])) ?? [];
      if (cut)
        throw new Failure(
          'input',
          `${where}: YAML drops ${quote(cut.trim(), 60)} from \`${name}\` as a comment.`,
          'Put the text in quotes, or a space after the `#` of a comment.',
        );
    },
  });
}
