import { type Bookmark, readBookmark, writeBookmark } from '../core/costs/bookmark.js';
import { addressesIn, COSTS_FILE, type LogRow, readCostLog, readLeftOut } from '../core/costs/cost-log.js';
import { type Costs, type Metered, rollUp } from '../core/costs/rollup.js';
import { readUsageBlock, restatesLedger, type UsageReport } from '../core/costs/usage-report.js';
import { Failure } from '../core/failure.js';
import { type Ledger, total, type Usage } from '../core/ledger/ledger.js';
import { count, issueList, list } from '../core/text.js';
import { readText } from '../git/edits.js';
import type { GitHub } from '../github/client.js';
import {
  COMMENTS_READ,
  type IssueComment,
  readIssueComments,
  readLatestComments,
  readLineages,
} from '../github/usage.js';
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
  /** By the address of each comment with a report, whether that report never counts. */
  barred: Map<string, boolean>;
  unreadable: number[];
  /** Whether every comment was searched. */
  whole: boolean;
}

/** An edit brings an old report back among the new, so only its whole thread says whether it is its issue's last. */
async function search(
  github: GitHub,
  { since, issues }: Bookmark,
): Promise<{ comments: IssueComment[]; whole: boolean }> {
  const { comments, whole } = await readLatestComments(github, since);
  const changed = since ? comments.filter(({ body }) => readUsageBlock(body)).map(({ issue }) => issue) : [];
  const reread = new Set([...issues, ...changed]);
  const threads = await readIssueComments(github, [...reread]);
  return { comments: [...threads, ...comments.filter(({ issue }) => !reread.has(issue))], whole };
}

async function harvest({ github, isOurs }: Inspection, bookmark: Bookmark): Promise<Harvest> {
  const { comments, whole } = await search(github, bookmark);
  const found = new Map<number, UsageReport>();
  const barred = new Map<string, boolean>();
  const unreadable = new Set<number>();
  for (const { issue, author, day, url, body } of comments) {
    const block = readUsageBlock(body);
    if (!block) continue;
    barred.set(url, restatesLedger(body) || !(await isOurs(author)));
    if (barred.get(url)) continue;
    if (block === 'unreadable') unreadable.add(issue);
    else {
      found.set(issue, { ...block, issue, day, url });
      unreadable.delete(issue);
    }
  }
  // The order must not depend on how each was found, or the same rows would be proposed again.
  const ordered = [...found.values()].sort((a, b) => a.day.localeCompare(b.day) || a.issue - b.issue);
  return { found: ordered, barred, unreadable: [...unreadable], whole };
}

interface Reckoning {
  costs: Costs;
  /** The cost log's text, the rows that it lacks, and those that it has but that do not count. */
  log?: string;
  unlogged: LogRow[];
  leftOut: UsageReport[];
  /** With it, the next reading searches only what is new. */
  memo?: string;
}

/**
 * All known spend. The log is the lasting record of USAGE REPORTs, so only the latest comments are searched, and a row
 * that a person has corrected outranks its comment.
 */
export async function readCosts(
  inspection: Inspection,
  { epicLabel, memo }: { epicLabel?: string; memo?: string },
): Promise<Reckoning> {
  const { github, mirror, snapshot } = inspection;
  await mirror.sparse.fetch(snapshot.target.oid);
  const log = await readText(mirror.sparse, snapshot.target.oid, COSTS_FILE);
  if (log === null)
    throw new Failure('input', `\`${COSTS_FILE}\` cannot be read.`, 'It must be a UTF-8 text file of at most 2 MB.');
  const { rows, unreadable: lines } = readCostLog(log ?? '');
  const { found, barred, unreadable, whole } = await harvest(inspection, readBookmark(memo, rows));
  const metered = meteredIn(snapshot.ledger);
  const logged = addressesIn(log ?? '');
  const listed = readLeftOut(log ?? '');
  const isLeftOut = ({ url }: UsageReport): boolean => barred.get(url) ?? listed.has(url);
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
  const rolled = rollUp(metered, [...rows.filter((row) => !isLeftOut(row)), ...unlogged], lineages, epicLabel);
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
  // A report waits until its issue has closed and the log that lists it has merged. A pull request's never counts.
  const waiting = [
    ...fresh.filter(({ issue }) => lineages.get(issue)?.length !== 0),
    ...rows.filter((row) => isLeftOut(row) !== listed.has(row.url)),
  ].map(({ issue }) => issue);
  return {
    costs: { ...rolled, notes },
    log,
    unlogged,
    leftOut: rows.filter(isLeftOut),
    memo: writeBookmark(snapshot.now, rows, waiting),
  };
}
