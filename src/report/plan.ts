import type { PlanView } from '../core/control/plan-view.js';
import { allowsMerges, MATRIX } from '../core/risk/matrix.js';
import { count, dollars, quote } from '../core/text.js';
import { BODY_BYTES, fit, folded, paragraphs } from './fit.js';
import { epicGraph } from './mermaid.js';
import { DETAILS, named, orderText } from './plan-order.js';
import { listSection, waitSections } from './waits.js';

/** Of a comment's room, what each part may take at most. The findings get all that the others leave. */
const BYTES = { needs: 6000, forecast: 8000, remarks: 4000, order: 24_000, footer: 300 };
/** With more issues than this, their order is folded away and no sentence names them all. */
const MANY = 50;

function standing({ state, approvedBy, tolerance }: PlanView): string {
  if (state !== 'open') return state === 'done' ? 'This plan is complete.' : 'This plan was closed.';
  const approval = approvedBy ? `Approved by ${quote(approvedBy)}.` : 'Not approved yet.';
  const merging = !allowsMerges(tolerance)
    ? 'nothing is built or merged'
    : `green pull requests up to \`risk:${MATRIX[tolerance].merging}\` merge unattended`;
  return `${approval} The tolerance is \`${tolerance}\`, so ${merging}.`;
}

function costLines({ cost: { builds, likely, attempts, daily, days } }: PlanView): string[] {
  if (builds === 0) return [];
  const budget = `The budget is ${count(daily.tokens, 'token')}${daily.usd === null ? '' : ` and ${dollars(daily.usd)}`} a day`;
  const span = days === 1 ? 'which covers that in one day' : `so that takes up to ${count(days ?? 0, 'day')}`;
  return [
    `${count(builds, 'Trace')} to build: up to ${count(likely.tokens, 'token')} (${dollars(likely.usd)}) at one attempt each, of the ${attempts} allowed.`,
    `${budget}, ${days ? span : "and one Trace's hold is over a cap, so nothing can start"}.`,
  ];
}

function mergingLines({ merging: { unattended, attended }, tolerance, timing }: PlanView, most: number): string[] {
  const pulls = (issues: readonly number[]): string =>
    issues
      .slice(0, most)
      .map((issue) => (issue in timing ? `Feature #${issue}` : `#${issue}`))
      .join(', ') + (issues.length > most ? ` and ${issues.length - most} more` : '');
  if (!allowsMerges(tolerance)) return [];
  const held = attended.length > 0 ? ', after any below them in the stack' : '';
  return [
    ...attended.map(({ issues, reason }) => `Waits for a person, as ${reason}: ${pulls(issues)}.`),
    ...(unattended.length > 0
      ? [`Unattended once green${held}, unless a diff raises the risk: ${pulls(unattended)}.`]
      : []),
  ];
}

function partsOf(view: PlanView, most: number): Record<'head' | 'needs' | 'findings' | 'forecast' | 'remarks', string> {
  const messages = (findings: PlanView['findings']): string[] => findings.map(({ message }) => message);
  const skipped = view.skipped.map(({ issue, reason }) => `${named(view, issue)}: ${reason}.`);
  const ifOpen = (...parts: string[]): string => (view.state === 'open' ? paragraphs(...parts) : '');
  return {
    head: paragraphs(`## Plan for #${view.epic} ${quote(view.titles[view.epic] ?? '', 80)}`, standing(view)),
    needs: paragraphs(...waitSections(view.needs)),
    findings: ifOpen(
      ...listSection('Findings', messages(view.findings)),
      ...listSection("Findings of the agent's review", messages(view.reviewFindings ?? [])),
    ),
    forecast: ifOpen(
      ...listSection('Likely cost', costLines(view)),
      ...listSection('Merging', mergingLines(view, most)),
    ),
    remarks: ifOpen(...listSection('Skipped', skipped), ...listSection('Notes', view.notes)),
  };
}

/** The plan comment. When room is short, Traces lose their titles first, and then their reasons. */
export function planText(view: PlanView, diagnosis: string = ''): string {
  const { head, needs, findings, forecast, remarks } = partsOf(view, MANY);
  const size = (text: string): number => Buffer.byteLength(text);
  const top = paragraphs(head, fit(paragraphs(needs, diagnosis), BYTES.needs));
  const graph = view.state === 'open' && epicGraph(view);
  const bottom = paragraphs(fit(forecast, BYTES.forecast), fit(remarks, BYTES.remarks));
  const room = BODY_BYTES - size(paragraphs(top, graph, bottom)) - BYTES.footer;
  const orders = DETAILS.map((detail) => orderText(view, detail));
  const order = orders.find((text) => size(text) + size(findings) <= room) ?? fit(orders.at(-1) ?? '', BYTES.order);
  const shown = fit(findings, room - size(order));
  const footer = shown !== findings && `\`plate plan ${view.epic}\` prints every finding.`;
  const long = Object.keys(view.titles).length > MANY;
  return paragraphs(top, shown, footer, graph, long ? folded('The order of every Trace', order) : order, bottom);
}

/** The whole plan for a terminal: no graph and no limit, and headings that need no Markdown. */
export function planForTerminal(view: PlanView): string {
  const { head, needs, findings, forecast, remarks } = partsOf(view, Infinity);
  return paragraphs(head, needs, findings, orderText(view, 'titles'), forecast, remarks).replace(
    /^#{2,3} (.*)\n?/gm,
    '$1',
  );
}
