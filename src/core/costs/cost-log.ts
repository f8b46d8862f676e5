import { Failure } from '../failure.js';
import { dollars } from '../text.js';
import { readDollars, readTokens, type UsageReport } from './usage-report.js';

export const COSTS_FILE = '.agentic/COSTS.md';

const BEGIN = '<!-- plate:costs:begin -->';
const END = '<!-- plate:costs:end -->';
const LEFT_OUT = '<!-- plate:costs:left-out -->';
const HEADER = ['| Date (UTC) | Issue | Type | Tokens | Cost | Duration | Source |', '|---|---|---|---|---|---|---|'];

export interface LogRow extends UsageReport {
  type: string;
}

function cellsOf(line: string): string[] {
  return line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());
}

/** Where PLATE's table starts and ends, and its columns in lower case. People reorder and pad them. */
function tableIn(lines: readonly string[]): { start: number; end: number; columns: string[] } | undefined {
  const columnsOf = (line = ''): string[] => cellsOf(line.toLowerCase()).map((cell) => /[a-z]+/.exec(cell)?.[0] ?? '');
  const start = lines.findIndex((line) => ['issue', 'tokens', 'source'].every((one) => columnsOf(line).includes(one)));
  if (start < 0) return undefined;
  const past = lines.findIndex((line, index) => index > start && !line.includes('|'));
  return { start, end: past < 0 ? lines.length : past, columns: columnsOf(lines[start]) };
}

/** The reports that the file records, oldest first, and the numbers of the lines whose tokens cannot be read. */
export function readCostLog(text: string): { rows: UsageReport[]; unreadable: number[] } {
  const lines = text.split(/\r?\n/);
  const table = tableIn(lines);
  const rows: UsageReport[] = [];
  const unreadable: number[] = [];
  // PLATE appends to the file, so its rows may follow text that a person put under the table.
  for (const [index, line] of lines.entries()) {
    const cells = cellsOf(line);
    if (!table || index <= table.start || cells.length !== table.columns.length) continue;
    const cell = (name: string): string => cells[table.columns.indexOf(name)] ?? '';
    const issue = Number(/(?:^|#|\/issues\/)(\d{1,9})\b/.exec(cell('issue'))?.[1]);
    if (!issue) continue;
    const tokens = readTokens(cell('tokens'));
    const url = /https?:\/\/[^\s)>]+/.exec(cell('source'))?.[0] ?? '';
    if (tokens === undefined) unreadable.push(index + 1);
    else rows.push({ issue, day: cell('date'), tokens, usd: readDollars(cell('cost')), url });
  }
  return { rows, unreadable };
}

export function addressesIn(text: string): Set<string> {
  return new Set(text.match(/https?:\/\/[^\s)>|]+/g));
}

/** The summary's line on rows that do not count. It is the lasting record of them, since their comments are read only once. */
export function leftOutLine(rows: readonly UsageReport[]): string | undefined {
  const links = rows.map(({ issue, url }) => `[#${issue}](${url})`).join(', ');
  return links ? `Not counted, since they restate the ledger or are not a writer's: ${links}. ${LEFT_OUT}` : undefined;
}

/** The addresses of the comments that such a line names. */
export function readLeftOut(text: string): Set<string> {
  return addressesIn(text.split('\n').find((line) => line.includes(LEFT_OUT)) ?? '');
}

function rowLine({ day, issue, type, tokens, usd, duration = 'n/a', url }: LogRow, columns: readonly string[]): string {
  const cost = usd === undefined ? 'n/a' : usd === Number(usd.toFixed(2)) ? dollars(usd) : `$${usd.toFixed(6)}`;
  const cells = new Map(
    Object.entries({ date: day, issue: `#${issue}`, type, tokens, cost, duration, source: `[comment](${url})` }),
  );
  return `| ${columns.map((column) => cells.get(column) ?? '').join(' | ')} |`;
}

/**
 * The file with `summary` between our markers and `added` at the foot of PLATE's table. Every other line stays.
 * The summary first goes above the table, because PLATE's workflow appends its rows to the end of the file.
 */
export function writeCostLog(text: string | undefined, summary: string, added: readonly LogRow[]): string {
  const old = text ?? '# Costs\n';
  const ending = old.includes('\r\n') ? '\r\n' : '\n';
  const lines = old.replace(/\r?\n$/, '').split(/\r?\n/);
  if (!tableIn(lines)) lines.push('', ...HEADER);
  const { start, end, columns } = tableIn(lines) ?? { start: 0, end: 0, columns: [] };
  lines.splice(end, 0, ...added.map((row) => rowLine(row, columns)));
  const [first = -1, last = -1] = [BEGIN, END].map((mark) => lines.findIndex((line) => line.trim() === mark));
  const block = [BEGIN, '', ...summary.split('\n'), '', END];
  if (first < 0 && last < 0) lines.splice(start, 0, ...block, '');
  else if (first >= 0 && last > first) lines.splice(first, last - first + 1, ...block);
  else
    throw new Failure(
      'input',
      `\`${COSTS_FILE}\` lacks one of the lines \`${BEGIN}\` and \`${END}\`, or has them out of order.`,
      'Restore it, or delete both and all between them.',
    );
  return lines.join(ending) + ending;
}
