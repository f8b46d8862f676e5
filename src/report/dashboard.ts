import type { Wait } from '../core/effects.js';
import { ledgerBlock } from '../core/ledger/format.js';
import { total, type Usage } from '../core/ledger/ledger.js';
import { marker } from '../core/markers.js';
import { standingTolerance } from '../core/risk/tolerance.js';
import type { Snapshot } from '../core/snapshot.js';
import { count, dollars } from '../core/text.js';
import type { Instant } from '../core/time.js';
import { BODY_BYTES, fit, paragraphs } from './fit.js';
import { epicSentence, epicStatuses } from './status.js';
import { bullets, listSection, waitSections } from './waits.js';

export const DASHBOARD_TITLE = 'PLATE autonomy';

function amount({ tokens, usd }: Usage): string {
  return `${count(tokens, 'token')} (${dollars(usd)})`;
}

/** The Discussion's body. It does not depend on the clock, so a tick with nothing to do leaves it alone. */
export function dashboard(snapshot: Snapshot, waits: readonly Wait[]): string {
  const { ledger, config } = snapshot;
  const { token_budget: budget, cost_ceiling_usd: ceiling } = config.autonomy;
  const [day, spent] = Object.entries(ledger.spend).at(-1) ?? [];
  const text = paragraphs(
    bullets([
      `Tolerance: \`${standingTolerance(snapshot)}\``,
      `Budget for each UTC day: ${count(budget.daily, 'token')}${ceiling === null ? '' : ` and ${dollars(ceiling)}`}`,
      day && spent ? `Spent on ${day}: ${amount(spent)}` : 'Nothing spent yet',
      `Held for work under way: ${amount(total(Object.values(ledger.holds)))}`,
    ]),
    ...waitSections(waits.filter(({ until }) => until !== 'soon')),
    ...listSection('Epics', epicStatuses(snapshot).map(epicSentence)),
  );
  const block = ledgerBlock(ledger);
  const room = BODY_BYTES - Buffer.byteLength(block);
  // The dashboard gives way first.
  if (room > 0) return paragraphs(marker('dashboard'), fit(text, room), block);
  return paragraphs(
    marker('dashboard'),
    'The ledger is too large to copy here just now; `refs/plate/ledger` holds it.',
    fit(text),
  );
}

/** What one tick did, with PLATE's cycle marker and usage block. */
export function historyComment(
  lines: readonly string[],
  spent: Usage,
  remaining: number,
  from: Instant,
  to: Instant,
): string {
  return paragraphs(
    `<!-- PLATE-AUTONOMY-CYCLE: ts=${from} kind=tick est=${spent.tokens} decision=proceed budget_remaining~${remaining} -->`,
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
