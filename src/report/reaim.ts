import type { Write } from '../core/effects.js';
import type { Aim } from '../core/reaim/aim.js';
import { claimLines } from '../core/reaim/edit.js';
import { issueList, quote } from '../core/text.js';
import { dayOf, type Instant } from '../core/time.js';
import { fenced, fit, paragraphs } from './fit.js';
import { bullets } from './waits.js';

function delta({ plan, retired, refused }: Aim): string {
  if (refused) return `none. The proposal was set aside: ${refused}.`;
  if (!plan) return 'none; the plan holds.';
  const lines = plan.map(({ trace, claims, changed, summary }) => {
    const names = claims.map((name) => quote(name)).join(', ');
    return `#${String(trace)} ${summary === undefined ? (changed ? `now claims ${names}` : 'keeps its claims') : `is new, and claims ${names}`}`;
  });
  return paragraphs(
    'the unstarted Traces are now, in order:',
    bullets([...lines, ...retired.map((trace) => `#${trace} has no claim left, and is closed`)]),
  );
}

/** The audit comment, under wtf's heading and field names. */
export function auditText(aim: Aim, revealed: readonly string[], now: Instant): string {
  const changes = aim.changes.map(({ change, name }) => `${change} ${quote(name)}`).join(', ');
  return fit(
    paragraphs(
      `## Re-aim (headless) — after Trace ${issueList(aim.after)} — ${dayOf(now)}`,
      '**Insights incorporated:**',
      bullets(revealed.map((line) => quote(line, 300))),
      aim.why && `**The agent's reason:** ${quote(aim.why, 400)}`,
      `**Trace Plan delta:** ${delta(aim)}`,
      changes && `**Proposed set change:** ${changes}; a person ${aim.accepted ? 'accepted' : 'declined'} it.`,
      aim.plan &&
        !aim.refused &&
        `**Validations re-run:** each scenario is claimed once${changes ? '' : ', and the set of scenarios is unchanged'}.`,
    ),
  );
}

export function traceBody({ feature, item, gherkin }: Extract<Write, { kind: 'openTrace' }>, story: string): string {
  return paragraphs(
    '## Story',
    story,
    '## Scenario Claim',
    claimLines(item.claims).join('\n'),
    `<details>\n<summary>Claimed scenarios — synced from Feature #${feature} — edit there, not here</summary>`,
    fenced(gherkin, 'gherkin'),
    '</details>',
    '## Spine Position',
    bullets(['Position: Deepening', 'Builds on: none']),
    '## Impacted Areas',
    bullets(item.areas.map((area) => quote(area))),
  );
}
