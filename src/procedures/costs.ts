import { COSTS_FILE, type LogRow, readCostLog } from '../core/costs/cost-log.js';
import { type Costs, type Metered, rollUp } from '../core/costs/rollup.js';
import { readUsageBlock, restatesLedger, type UsageReport } from '../core/costs/usage-report.js';
import { Failure } from '../core/failure.js';
import { type Ledger, total, type Usage } from '../core/ledger/ledger.js';
import { count, issueList, list } from '../core/text.js';
import { readText } from '../git/edits.js';
import { COMMENTS_READ, readLatestComments, readLineages } from '../github/usage.js';
import type { Inspection } from './inspection.js';

const ISSUES_READ = 3000;
const TYPES = ['Feature', 'Question', 'Trace', 'Bug', 'Epic', 'Task', 'Research', 'Design', 'Documentation'];

function meteredIn(ledger: Ledger): Metered {
  const under = (prefix: string): Record<string, Usage> =>
    Object.fromEntries(
      Object.entries(ledger.history?.spendBy ?? {})
        .filter(([key]) => key.startsWith(prefix))
        .map(([key, usage]) => [key.slice(prefix.length), usage]),
    );
  const all = total([ledger.earlier, ...Object.values(ledger.spend)]);
  return { all, epics: under('epic:'), procedures: under('procedure:') };
}

interface Harvest {
  /** Each issue's last report. */
  found: UsageReport[];
  /** The addresses of comments whose reports never count. */
  barred: Set<string>;
  unreadable: number[];
  /** Whether every comment was searched. */
  whole: boolean;
}

async function harvest({ github, isOurs }: Inspection): Promise<Harvest> {
  const { comments, whole } = await readLatestComments(github);
  const found = new Map<number, UsageReport>();
  const barred = new Set<string>();
  const unreadable = new Set<number>();
  for (const { issue, author, day, url, body } of comments) {
    const block = readUsageBlock(body);
    if (!block) continue;
    if (restatesLedger(body) || !(await isOurs(author))) barred.add(url);
    else if (block === 'unreadable') unreadable.add(issue);
    else {
      found.set(issue, { ...block, issue, day, url });
      unreadable.delete(issue);
    }
  }
  return { found: [...found.values()], barred, unreadable: [...unreadable], whole };
}

/**
 * All known spend, the cost log's text, and the rows that it lacks. The log is the lasting record of USAGE REPORTs, so
 * only the latest comments are searched, and a row that a person has corrected outranks its comment.
 */
export async function readCosts(
  inspection: Inspection,
  epicLabel?: string,
): Promise<{ costs: Costs; log?: string; unlogged: LogRow[] }> {
  const { github, mirror, snapshot } = inspection;
  await mirror.sparse.fetch(snapshot.target.oid);
  const log = await readText(mirror.sparse, snapshot.target.oid, COSTS_FILE);
  if (log === null)
    throw new Failure('input', `\`${COSTS_FILE}\` cannot be read.`, 'It must be a UTF-8 text file of at most 2 MB.');
  const { rows, unreadable: lines } = readCostLog(log ?? '');
  const { found, barred, unreadable, whole } = await harvest(inspection);
  const metered = meteredIn(snapshot.ledger);
  const logged = new Set(log?.match(/https?:\/\/[^\s)>|]+/g));
  const fresh = found.filter(({ url }) => !logged.has(url));
  const issues = new Set([
    ...Object.keys(metered.epics).map(Number),
    ...[...rows, ...fresh].map(({ issue }) => issue).reverse(),
  ]);
  const lineages = await readLineages(github, [...issues].slice(0, ISSUES_READ));
  const unlogged = fresh.flatMap((report) => {
    const [issue] = lineages.get(report.issue) ?? [];
    const type = TYPES.find((name) => issue?.labels.includes(name.toLowerCase()) === true || issue?.type === name);
    return issue?.closed ? { ...report, type: type ?? 'Issue' } : [];
  });
  const rolled = rollUp(metered, [...rows.filter(({ url }) => !barred.has(url)), ...unlogged], lineages, epicLabel);
  const unpriced = rolled.reports.filter(({ usd }) => usd === undefined).map(({ issue }) => issue);
  const notes = [
    unreadable.length > 0 &&
      `The USAGE REPORT on ${issueList(unreadable)} is left out: it needs a line such as \`tokens: 1200\`.`,
    lines.length > 0 &&
      `Line ${list(lines.map(String))} of \`${COSTS_FILE}\` is left out: its tokens are not a whole number.`,
    unpriced.length > 0 && `The report on ${issueList(unpriced)} gives no cost in dollars, so only its tokens count.`,
    !whole &&
      `Reports before the latest ${count(COMMENTS_READ, 'comment')} count only if \`${COSTS_FILE}\` lists them.`,
    issues.size > ISSUES_READ &&
      `Reports before those of the latest ${count(ISSUES_READ, 'issue')} count under no Epic.`,
  ].filter((note) => note !== false);
  return { costs: { ...rolled, notes }, log, unlogged };
}
