import { blocksOf, headings, shallow } from '../spec/markdown.js';
import { count, quote } from '../text.js';
import { SECTIONS } from './goals.js';
import { STATE_BEGIN, STATE_END, stateBlock } from './state-block.js';

export interface EpicState {
  number: number;
  title: string;
  url: string;
  /** The day that it was completed. */
  done?: string;
  children: { total: number; completed: number };
}

/** Only facts that merging the page cannot change, so that one refresh never causes another. */
export interface State {
  release?: { tag: string; day: string; url: string };
  epics: EpicState[];
}

/** Nothing in it can pass for the block's markers. */
function plain(text: string): string {
  return quote(text.replace(/<!-+/g, '<!'), 120);
}

export function stateLines({ release, epics }: State): string[] {
  const named = ({ number, title, url }: EpicState): string => `[#${number}](${url}) ${plain(title)}`;
  const progress = ({ children: { total, completed } }: EpicState): string =>
    total > 0 ? `, ${completed} of ${count(total, 'sub-issue')} closed` : '';
  return [
    ...(release ? [`- Latest release: [${plain(release.tag)}](${release.url}), from ${release.day}`] : []),
    ...epics.flatMap((epic) => (epic.done ? `- Delivered on ${epic.done}: ${named(epic)}` : [])),
    ...epics.flatMap((epic) => (epic.done ? [] : `- Open: ${named(epic)}${progress(epic)}`)),
  ];
}

/** The line that the block goes before, and whether the section's heading is there. */
function placeIn(page: string): { line: number; headed: boolean } {
  const text = shallow(page);
  const tokens = blocksOf(text);
  const all = headings(tokens);
  const state = all.find(({ title }) => SECTIONS.state.heading.test(title));
  const next = state
    ? all.find(({ index, depth }) => index > state.index && depth <= state.depth)
    : all.find(({ title }) => SECTIONS.questions.heading.test(title));
  const last = tokens.slice(0, next?.index).findLastIndex(({ type }) => type !== 'space' && type !== 'hr');
  const end = tokens.slice(0, last + 1).reduce((from, { raw }) => {
    const own = raw.trimEnd();
    return Math.max(from, text.indexOf(own, from)) + own.length;
  }, 0);
  return { line: last < 0 ? 0 : text.slice(0, end).split('\n').length, headed: state !== undefined };
}

const squeezed = (text: string): string => text.replace(/^[ \t]*[*+] /gm, '- ').replace(/\s+/g, '');

/** The page with `lines` as its block. Every other byte stays, and a block that a formatter has rewrapped is left alone. */
export function withState(text: string, lines: readonly string[]): string {
  const found = stateBlock(text);
  if (found === 'broken' || (!found && lines.length === 0)) return text;
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const note = '<!-- Rewritten by the goals-refresh procedure. Put your own text outside these markers. -->';
  const block = [STATE_BEGIN, note, '', ...lines, '', STATE_END].join(eol);
  if (found) {
    const same = squeezed(text.slice(found.start, found.end)) === squeezed(block);
    return same ? text : text.slice(0, found.start) + block + text.slice(found.end);
  }
  const { line, headed } = placeIn(text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'));
  const all = text.split(/(?<=\n)/);
  const [before, after] = [all.slice(0, line).join(''), all.slice(line).join('')];
  const heading = headed ? '' : `## ${SECTIONS.state.title}${eol}${eol}`;
  const gap = /^(\r?\n|$)/.test(after) ? '' : eol;
  return `${before}${before.endsWith('\n') ? '' : eol}${eol}${heading}${block}${eol}${gap}${after}`;
}
