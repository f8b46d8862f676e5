import type { Wait } from '../core/effects.js';
import { copyOf } from '../core/ledger/copy.js';
import type { Usage } from '../core/ledger/ledger.js';
import { marker } from '../core/markers.js';
import type { Snapshot } from '../core/snapshot.js';
import { dollars } from '../core/text.js';
import { dayOf, type Instant } from '../core/time.js';
import { BODY_BYTES, fit, paragraphs } from './fit.js';
import { lastActiveDay } from './gauges.js';
import { overview } from './overview.js';
import type { Status } from './status.js';
import { bullets } from './waits.js';

export const DASHBOARD_TITLE = 'PLATE autonomy';

/** The Discussion's body. It does not depend on the clock, so a tick with nothing to do leaves it alone. */
export function dashboard(snapshot: Snapshot, waits: readonly Wait[]): string {
  const view = { waits: waits.filter(({ until }) => until !== 'soon'), day: lastActiveDay(snapshot) };
  // The dashboard gives way first.
  const { block = '', whole } = copyOf(snapshot.ledger, BODY_BYTES);
  return paragraphs(
    marker('dashboard'),
    overview(snapshot, view, BODY_BYTES - Buffer.byteLength(block)),
    !whole && 'The ledger is too large to copy here whole just now; `refs/plate/ledger` holds it.',
    block,
  );
}

/** The job summary: the dashboard as this run left it, with what the run did. */
export function tickSummary(
  { snapshot, did, waits }: { snapshot: Snapshot; did: string[]; waits: Wait[] },
  dryRun: boolean,
): string {
  const done = { heading: dryRun ? 'Would do' : 'Done', lines: did };
  return paragraphs(`## ${DASHBOARD_TITLE}`, overview(snapshot, { waits, day: dayOf(snapshot.now), done }, BODY_BYTES));
}

/** What one tick did, with PLATE's cycle marker and usage block. */
export function historyComment(
  lines: readonly string[],
  spent: Usage,
  { budget_decision: decision, budget_remaining_tokens: remaining }: Status,
  from: Instant,
  to: Instant,
): string {
  return paragraphs(
    `<!-- PLATE-AUTONOMY-CYCLE: ts=${from} kind=tick est=${spent.tokens} decision=${decision} budget_remaining~${remaining} -->`,
    // PLATE takes the first usage block that it finds, so ours goes before anyone's quoted text.
    [
      '```',
      '=== USAGE REPORT ===',
      `tokens: ${spent.tokens}`,
      `cost: ${dollars(spent.usd)}`,
      `duration: ${new Date(Date.parse(to) - Date.parse(from)).toISOString().slice(11, 19)}`,
      '=== END USAGE REPORT ===',
      '```',
    ].join('\n'),
    fit(bullets(lines)),
  );
}
