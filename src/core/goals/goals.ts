import type { MarkedToken, Token } from 'marked';
import { entries, filled, headings, listItems, parseBody, section } from '../spec/markdown.js';
import { allReferences } from '../spec/references.js';
import { isFilled, nameKey } from '../spec/wording.js';
import { digest } from '../text.js';
import { withoutState } from './state-block.js';

/** The first that exists is the page. */
export const GOALS_PATHS = ['docs/wiki/Goals.md', 'docs/plate/wiki/Goals.md'] as const;

export const SECTIONS = {
  mission: { title: 'Mission', heading: /^(our )?mission( statement)?$/i },
  principles: { title: 'Core Principles', heading: /^(our )?(core |guiding )?principles$/i },
  success: { title: 'How We Intend to Succeed', heading: /^how we (intend to|will|plan to) succeed$/i },
  state: { title: 'Current State & Evidence', heading: /^current state( (and |amp )?evidence)?$/i },
  questions: { title: 'Open Strategic Questions', heading: /^open (strategic )?questions$/i },
} as const;
export type SectionName = keyof typeof SECTIONS;

/** One outcome or question of the page. */
export interface Statement {
  /** Unchanged by order, case and emphasis, and by edits after its name. */
  id: string;
  /** Its first cell or the words before a dash or colon, or else all of it. */
  name: string;
  text: string;
  /** Whether it names an issue or pull request. */
  tracked: boolean;
}

export interface Goals {
  path: string;
  /** What people wrote under each heading. Empty where it is missing or holds only blanks. */
  sections: Record<SectionName, string>;
  /** What "How We Intend to Succeed" lists, less what is ticked or struck out. */
  outcomes: Statement[];
  /** The same of "Open Strategic Questions". */
  questions: Statement[];
}

const MOST_STATEMENTS = 50;

function statement(text: string): Statement {
  const name = /^(.{3,80}?)(?::| [-–—]) /.exec(text)?.[1] ?? text;
  return { id: digest(nameKey(name)).slice(0, 10), name, text, tracked: allReferences(text).length > 0 };
}

/** Tables are not parsed, so their rows come as lines. */
function rows(lines: readonly string[]): string[] {
  const rule = lines.findIndex((line) => line.includes('|') && /^[|: ]*-[-|: ]*$/.test(line));
  return (rule < 0 ? [] : lines.slice(rule + 1))
    .filter((line) => line.includes('|'))
    .map((line) => line.split(/(?<!\\)\|/).map((cell) => cell.trim()))
    .map((cells) => cells.filter(Boolean).join(': '));
}

function listed(tokens: readonly Token[]): string[] {
  return (tokens as MarkedToken[]).flatMap((token) =>
    token.type === 'paragraph'
      ? rows(entries([token]))
      : listItems([token]).flatMap(({ text, ticked }) => (ticked ? [] : text)),
  );
}

function statements(texts: readonly string[]): Statement[] {
  const all = texts.filter((text) => isFilled(text) && !text.startsWith('~~')).map(statement);
  // Two that share a name, such as "Goal: …", are told apart by their whole text.
  const names = new Map<string, number>();
  for (const { id } of all) names.set(id, (names.get(id) ?? 0) + 1);
  const distinct = all.map((one) =>
    names.get(one.id) === 1 ? one : { ...one, name: one.text, id: digest(nameKey(one.text)).slice(0, 10) },
  );
  return [...new Map(distinct.map((one) => [one.id, one])).values()].slice(0, MOST_STATEMENTS);
}

function outcomesIn(tokens: readonly Token[]): string[] {
  const titled = headings(tokens).filter(({ depth }) => depth < 7);
  if (titled.length > 0 && listed(tokens).length === 0) return titled.map(({ text }) => text);
  if (tokens.some(({ type }) => type === 'list') || listed(tokens).length > 0) return listed(tokens);
  return tokens.filter(({ type }) => type === 'paragraph').map((token) => entries([token]).join(' '));
}

/** Reads the page, without the block that the engine itself keeps there. */
export function readGoals(path: string, text: string): Goals {
  const tokens = parseBody(withoutState(text));
  const under = (name: SectionName): Token[] => section(tokens, SECTIONS[name].heading);
  const names = Object.keys(SECTIONS) as SectionName[];
  return {
    path,
    sections: Object.fromEntries(names.map((name) => [name, filled(under(name))])) as Goals['sections'],
    outcomes: statements(outcomesIn(under('success'))),
    questions: statements(listed(under('questions')).filter((one) => /[?？]/.test(one))),
  };
}
