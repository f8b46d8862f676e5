import { digest } from '../text.js';
import { after, HOUR, type Instant } from '../time.js';
import type { UsageReport } from './usage-report.js';

/** With more than this many waiting, the bookmark stays where it is, so the ledger's room is bounded and no report is passed over. */
export const MOST_WAITING = 100;

/** A comment may show late in GitHub's list, and our clock is not GitHub's. */
const OVERLAP = HOUR;

/** Where a search for USAGE REPORTs takes up. */
export interface Bookmark {
  /** Comments that were last changed before this have been searched. Absent if that no longer holds. */
  since?: Instant;
  /** The issues whose comments must be read whatever their age. */
  issues: number[];
}

function fingerprint(rows: readonly UsageReport[]): string {
  return digest(rows.map(({ url }) => url)).slice(0, 8);
}

/** A procedure's memo of a search that began at `now`. `waiting` are the issues of which the log's `rows` lack something. */
export function writeBookmark(
  now: Instant,
  rows: readonly UsageReport[],
  waiting: readonly number[],
): string | undefined {
  const issues = [...new Set(waiting)].sort((a, b) => a - b);
  if (issues.length > MOST_WAITING) return undefined;
  return [after(now, -OVERLAP), rows.length, fingerprint(rows), ...issues].join(' ');
}

/** Rows that were added since have yet to be checked against their comments. If any have gone, their reports must be found again. */
export function readBookmark(memo: string | undefined, rows: readonly UsageReport[]): Bookmark {
  const [since = '', known, print, ...numbers] = memo?.split(' ') ?? [];
  const issues = numbers.filter((number) => /^\d{1,9}$/.test(number)).map(Number);
  if (Number.isNaN(Date.parse(since)) || print !== fingerprint(rows.slice(0, Number(known)))) return { issues };
  return { since, issues: [...issues, ...rows.slice(Number(known)).map(({ issue }) => issue)] };
}
