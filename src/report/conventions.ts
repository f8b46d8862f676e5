import { headings, parseBody, source } from '../core/spec/markdown.js';
import { paragraphs } from './fit.js';

/** One section of a pull request's body, and the headings that stand for it in a template. */
export interface Section {
  heading: string;
  matches: RegExp;
  text: string;
}

/** A template's own example, such as `Fixes #123`, must close nothing. */
const CLOSER =
  /^[\s>*-]*(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+#.*$|\b(?=(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+#\d)\w+:?\s+/gim;

/** Puts each section under the template's heading for it, or else at the end. The template's text and boxes stay as they are. */
export function fillTemplate(template: string, sections: readonly Section[]): string {
  const tokens = parseBody(template.replace(CLOSER, ''));
  const left = new Set(sections.filter(({ text }) => text !== ''));
  const parts = tokens.map((token) => {
    const [heading] = headings([token]);
    const own = heading && [...left].find(({ matches }) => matches.test(token.raw));
    if (!own) return token.raw;
    left.delete(own);
    return `${source([token]).trim()}\n\n${own.text}\n\n`;
  });
  const filled = parts
    .join('')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
  return paragraphs(filled, ...[...left].flatMap(({ heading, text }) => [`## ${heading}`, text]));
}

const FRAGMENTS = {
  '.agentic/releases': (slug: string): string =>
    `Add \`.agentic/releases/unreleased/${slug}.json\`: an object with the strings \`slug\` ("${slug}"), \`change_type\` (feature, fix, docs, process or breaking), \`surface\`, \`summary\`, \`migration_impact\`, \`migration_guidance\` and \`agent_notes\`.`,
  '.changeset': (slug: string): string =>
    `Add \`.changeset/${slug}.md\`: between two \`---\` lines, a line \`"package-name": minor\` (or patch, or major) for each package that changes; then one sentence for the changelog.`,
};

/** Asks a Trace for a release fragment in each format that its repository uses. The name is the Trace's own, so none clash. */
export function fragmentTask(folders: readonly (keyof typeof FRAGMENTS)[], issue: number): string | false {
  const asks = folders.map((folder) => FRAGMENTS[folder](`trace-${issue}`));
  return asks.length > 0 && paragraphs('# Release fragment', ...asks);
}
