import type { Costs, EpicCost } from '../core/costs/rollup.js';
import { total, type Usage } from '../core/ledger/ledger.js';
import { count, dollars, quote } from '../core/text.js';
import { paragraphs } from './fit.js';

const OTHER = 'Other work of the engine';

function amount({ tokens, usd }: Usage): string {
  return `${count(tokens, 'token')} (${dollars(usd)})`;
}

function nameOf({ number, label, title }: EpicCost): string {
  if (number) return `#${number}${title ? ` ${quote(title, 80)}` : ''}`;
  return label ? quote(label) : 'No Epic';
}

export function isSpent({ total_tokens: tokens, total_cost_usd: usd, reports }: Costs): boolean {
  return tokens > 0 || usd > 0 || reports.length > 0;
}

function totalSentence(costs: Costs): string {
  const under = costs.epic_label ? ` under ${quote(costs.epic_label)}` : '';
  if (!isSpent(costs)) return `No spend is recorded${under}.`;
  return `In all${under}: ${amount({ tokens: costs.total_tokens, usd: costs.total_cost_usd })}.`;
}

export function costLines(costs: Costs): string[] {
  const { epics, procedures, other, notes } = costs;
  return [
    totalSentence(costs),
    ...epics.map((epic) => {
      const part =
        epic.reports > 0 ? `, with ${amount(epic.reported)} from ${count(epic.reports, 'USAGE REPORT')}` : '';
      return `${nameOf(epic)}: ${amount(total([epic.engine, epic.reported]))}${part}.`;
    }),
    ...procedures.map((procedure) => `The procedure ${quote(procedure.id)}: ${amount(procedure)}.`),
    ...(other.tokens > 0 || other.usd > 0 ? [`${OTHER}: ${amount(other)}.`] : []),
    ...notes,
  ];
}

function table(header: readonly string[], rows: readonly (readonly string[])[]): string | undefined {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replace(/\\*\|/g, '\\|')).join(' | ')} |`;
  return rows.length > 0 ? [header, header.map(() => '---'), ...rows].map(line).join('\n') : undefined;
}

/** Our part of the cost log. It names no date, so it changes only when the spend does. */
export function costSummary(costs: Costs): string {
  const { epics, procedures, other } = costs;
  return paragraphs(
    `${totalSentence(costs)} The \`cost-rollup\` procedure rewrites this summary, and keeps the rest of the file.`,
    table(
      ['Epic', 'Metered by the engine', 'From USAGE REPORTs', 'In all'],
      epics.map((epic) => [
        nameOf(epic),
        ...[epic.engine, epic.reported, total([epic.engine, epic.reported])].map(amount),
      ]),
    ),
    table(
      ['Procedure', 'Metered by the engine'],
      procedures.map((procedure) => [quote(procedure.id), amount(procedure)]),
    ),
    (other.tokens > 0 || other.usd > 0) && `${OTHER}: ${amount(other)}.`,
  );
}
