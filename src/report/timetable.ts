import type { LastRun } from '../core/procedures/record.js';
import { type Standing, standings } from '../core/procedures/schedule.js';
import type { Snapshot } from '../core/snapshot.js';
import { count, quote } from '../core/text.js';
import type { Instant } from '../core/time.js';
import { paragraphs, table, within } from './fit.js';

const RESULTS: Record<LastRun['result'], string> = {
  applied: 'done',
  'dry-run': 'dry run',
  failed: '**failed**',
  skipped: 'skipped',
  broken: '**broken**',
};

function minute(time: Instant): string {
  return time.slice(0, 16).replace('T', ' ');
}

/** Whether a procedure is `due` depends on the clock, so that is left to the reader. */
function row({ id, cadence, last, next, running, unscheduled }: Standing): string[] {
  // The ledger may have cut the reason short inside a code span.
  const why = last?.reason ? `: ${last.reason}${last.reason.split('`').length % 2 ? '' : '`'}` : '';
  const coming = unscheduled ? `not scheduled: ${unscheduled}` : next ? minute(next) : 'at its first slot';
  return [
    quote(id, 60),
    /^[a-z-]+$/.test(cadence) ? cadence : quote(cadence, 60),
    last ? `${minute(last.at)}, ${RESULTS[last.result]}${why}` : 'never',
    running ? 'running now' : coming,
  ];
}

/** Procedures' last and next runs. If none has run and one cause stops them all, a sentence says so. */
export function timetable(snapshot: Snapshot, bytes: number): string | undefined {
  const all = standings(snapshot);
  const [first] = all;
  if (!first) return undefined;
  const { unscheduled } = first;
  if (unscheduled && all.every((one) => one.unscheduled === unscheduled && !one.last && !one.running))
    return paragraphs('### Procedures', `None is scheduled: ${unscheduled}.`);
  const rows = within(all.map(row), bytes, (cells) => cells.join(' | '));
  const rest = all.length - rows.length;
  return paragraphs(
    '### Procedures',
    rows.length > 0 && table(['Procedure', 'Cadence', 'Last run (UTC)', 'Next run (UTC)'], rows),
    rest > 0 && `And ${count(rest, 'more procedure')}: \`plate procedures list\` shows all.`,
  );
}
