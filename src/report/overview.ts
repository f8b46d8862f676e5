import { boardOf } from '../core/control/board.js';
import type { Wait } from '../core/effects.js';
import type { Snapshot } from '../core/snapshot.js';
import { count, quote } from '../core/text.js';
import { fit, folded, paragraphs, within } from './fit.js';
import { burnChart, gauges } from './gauges.js';
import { epicGraph } from './mermaid.js';
import { type EpicStatus, epicStatuses } from './status.js';
import { timetable } from './timetable.js';
import { bullets, waitSentence } from './waits.js';

/** What is drawn, from most to least: how many Epics get a graph, of what, and whether there is a chart. */
const LEVELS = [
  { graphs: 8, detail: 'traces', chart: true },
  { graphs: 8, detail: 'features', chart: true },
  { graphs: 2, detail: 'features', chart: true },
  { graphs: 0, detail: 'features', chart: true },
  { graphs: 0, detail: 'features', chart: false },
] as const;
/** Of the room, what each list may take at most. */
const SHARE = { needs: 0.3, done: 0.15, waiting: 0.2, epics: 0.1, procedures: 0.1 };
/** How many issues one sentence names, and how many sentences of a list show without a click. */
const NAMED = 20;
const UNFOLDED = 12;

export interface View {
  waits: readonly Wait[];
  /** The day whose budget is shown. */
  day: string | undefined;
  /** What one run did, and its heading. */
  done?: { heading: string; lines: readonly string[] };
}

/** One sentence for all the issues that wait for the same thing. */
function sentences(waits: readonly Wait[]): string[] {
  const groups = Map.groupBy(waits, (wait) => JSON.stringify([wait.issue ? 0 : wait.what, wait.reason, wait.fix]));
  return [...groups.values()].flatMap(([first, ...others]) => {
    if (!first?.issue || others.length === 0) return first ? waitSentence(first) : [];
    const names = [...new Set([first, ...others].map(({ issue }) => `#${String(issue)}`))];
    const more = names.length > NAMED ? ` and ${names.length - NAMED} more` : '';
    const what = names.length > 1 ? `Each of ${names.slice(0, NAMED).join(', ')}${more}` : names.join();
    return waitSentence({ ...first, issue: undefined, what });
  });
}

/** As many whole lines as fit, and a count of the others. */
function listWithin(heading: string, lines: readonly string[], bytes: number): string | false {
  const kept = within(lines, bytes);
  const more =
    kept.length < lines.length && `And ${lines.length - kept.length} more: \`plate autonomy status\` lists all.`;
  const fold = kept.length > UNFOLDED && folded(`${kept.length - UNFOLDED} more`, bullets(kept.slice(UNFOLDED)));
  return lines.length > 0 && paragraphs(`### ${heading}`, bullets(kept.slice(0, UNFOLDED)), fold, more);
}

function epicHeading({ number, title, merged, traces, approved, tolerance }: EpicStatus): string {
  const state = approved ? `at tolerance \`${tolerance}\`` : 'and not approved';
  return paragraphs(
    `### Epic #${number} ${quote(title, 80)}`,
    `${merged} of ${count(traces, 'Trace')} merged, ${state}.`,
  );
}

/** Where everything stands, with what needs a person first. To fit, pictures get simpler and then go; none is ever cut. */
export function overview(snapshot: Snapshot, { waits, day, done }: View, bytes: number): string {
  const share = (part: keyof typeof SHARE): number => SHARE[part] * bytes;
  const ofPerson = (wanted: boolean): string[] =>
    sentences(waits.filter(({ until }) => (until === 'person') === wanted));
  const needs = listWithin('Needs a person', ofPerson(true), share('needs')) || '**Nothing needs a person.**';
  const did = done && listWithin(done.heading, done.lines, share('done'));
  const waiting = listWithin('Waiting', ofPerson(false), share('waiting'));
  const headings = epicStatuses(snapshot).map(epicHeading);
  const shown = within(headings, share('epics'));
  const procedures = timetable(snapshot, share('procedures'));
  const boards = snapshot.epics
    .filter(({ state }) => state === 'open')
    .slice(0, LEVELS[0].graphs)
    .map((epic) => boardOf(snapshot, epic, waits));
  let text = '';
  for (const { graphs, detail, chart } of LEVELS) {
    const epics = shown.map((heading, index) => {
      const board = index < graphs && boards[index];
      return paragraphs(heading, board && epicGraph(board, detail));
    });
    text = paragraphs(
      needs,
      did,
      '### Budget and score',
      gauges(snapshot, day),
      chart && burnChart(snapshot),
      ...epics,
      shown.length < headings.length && `And ${count(headings.length - shown.length, 'more Epic')}.`,
      headings.length === 0 && 'No Epic is under way. Comment `/plate draft` on an issue to have one drafted.',
      waiting,
      procedures,
    );
    if (Buffer.byteLength(text) <= bytes) return text;
  }
  // No picture is left to cut, and a fold that lost its end would swallow the ledger.
  return fit(text.replace(/^<\/?details>.*\n\n/gm, ''), bytes);
}
