import type { Tolerance } from '../core/risk/levels.js';
import { count, dollars, quote } from '../core/text.js';
import { type Note, noteSentence } from './doctor.js';

/** What runs once the files are on the default branch. */
export interface Preview {
  tolerance: Tolerance;
  agent?: string;
  dailyTokens: number;
  dailyUsd: number | null;
  /** Whether the engine's own test run is all that makes a pull request green. */
  ownTestsOnly: boolean;
  procedures: { id: string; cadence: string; onlyReports: boolean }[];
}

export interface Initialised {
  dryRun: boolean;
  files: { path: string; action: 'created' | 'updated' | 'kept'; set?: string[] }[];
  /** Those that were created. */
  labels: string[];
  discussionsTurnedOn: boolean;
  commands: { setup?: string; test?: string; toCome: boolean };
  preview: Preview;
  /** What only a person can do. */
  todo: Note[];
  unchecked: Note[];
}

function doneLines({ dryRun, files, labels, discussionsTurnedOn }: Initialised): string[] {
  const verb = (did: string, would: string): string => (dryRun ? `Would ${would}` : did);
  const lines = [
    ...files.flatMap(({ path, action, set = [] }) => {
      if (action === 'kept') return [];
      return action === 'created'
        ? `${verb('Wrote', 'write')} ${quote(path)}.`
        : `${verb('Set', 'set')} ${set.map((key) => quote(key)).join(', ')} in ${quote(path)}.`;
    }),
    ...(labels.length > 0 ? [`${verb('Created', 'create')} ${count(labels.length, 'label')}.`] : []),
    ...(discussionsTurnedOn ? [`${verb('Turned', 'turn')} Discussions on.`] : []),
  ];
  const kept = files.filter(({ action }) => action === 'kept').map(({ path }) => quote(path));
  if (lines.length === 0) return ['Nothing needed changing.'];
  return kept.length > 0 ? [...lines, `Kept ${kept.join(', ')}.`] : lines;
}

function previewLines({ preview, commands: { setup, test, toCome } }: Initialised): string[] {
  const { tolerance, agent = '', dailyTokens, dailyUsd, ownTestsOnly, procedures } = preview;
  if (tolerance === 'off') return ['Nothing, while autonomy is off.'];
  const first = toCome
    ? ' There are no tests yet, so the first Trace must make that work; `--test` sets another command.'
    : '';
  return [
    `${quote(agent)} builds each Epic that you approve with \`/plate go\`.`,
    ...(test
      ? [`The engine tests its work with ${quote(test)}${setup ? `, after ${quote(setup)}` : ''}.${first}`]
      : []),
    `Green pull requests up to \`risk:${tolerance}\` merge unattended, if they are the engine's or labelled \`auto-merge\`.`,
    ...(ownTestsOnly ? ["With `engine.checks` empty, the engine's own test run is all that makes one green."] : []),
    ...procedures.map(
      ({ id, cadence, onlyReports }) =>
        `The procedure ${quote(id)} runs ${quote(cadence)}${onlyReports ? ', and only reports' : ''}.`,
    ),
    `The budget is ${count(dailyTokens, 'token')}${dailyUsd === null ? '' : ` and ${dollars(dailyUsd)}`} a day.`,
  ];
}

/** Headings, each with its sentences. */
export function initSections(report: Initialised): [heading: string, lines: string[]][] {
  const sections: [string, string[]][] = [
    [report.dryRun ? 'Dry run' : 'Done', doneLines(report)],
    ['What will run', previewLines(report)],
    ['Left for you', report.todo.map(noteSentence)],
    ['Unchecked', report.unchecked.map(noteSentence)],
  ];
  return sections.filter(([, lines]) => lines.length > 0);
}
