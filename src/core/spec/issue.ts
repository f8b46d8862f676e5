import type { Instant } from '../time.js';

/** `dropped` is closed for any reason but completion. */
export type IssueState = 'open' | 'done' | 'dropped';

/** An issue here or elsewhere. Only one in this repository has a `number`. */
export interface Link {
  /** `#12`, or `owner/name#12`. */
  name: string;
  number?: number;
  state: IssueState;
}

export interface Issue {
  number: number;
  title: string;
  body: string;
  state: IssueState;
  /** In lower case, as GitHub ignores theirs. */
  labels: string[];
  type?: string;
  author: string;
  editedAt: Instant;
  blockers: Link[];
  children: Issue[];
  /** Children in other repositories, which we never build. */
  foreignChildren: Link[];
}

const KINDS = ['epic', 'feature', 'trace', 'task', 'bug'] as const;
export type Kind = (typeof KINDS)[number];

export function kindOf(issue: Pick<Issue, 'labels' | 'type'>): Kind | undefined {
  const type = issue.type?.toLowerCase();
  // Every organization has the types Task, Bug and Feature, so a label is the more deliberate sign.
  return KINDS.find((kind) => issue.labels.includes(kind)) ?? KINDS.find((kind) => kind === type);
}

/** The title without its template's prefix, such as `☄️ Trace: `. */
export function plainTitle(issue: Pick<Issue, 'title'>): string {
  return issue.title.replace(/^[^\p{L}\p{N}]*(epic|feature|trace|task)\s*:\s*/iu, '') || issue.title;
}

/** Why what has a number is not an Epic, if it is not. */
export function whyNotEpic(number: number, found: Issue | 'pull' | undefined): string | undefined {
  if (!found) return `Issue #${number} does not exist.`;
  if (found === 'pull') return `#${number} is a pull request, not an Epic.`;
  const kind = kindOf(found);
  if (kind === 'epic') return undefined;
  if (!kind) return `#${number} is not an Epic. An Epic has the label \`epic\`, or the issue type Epic.`;
  return `#${number} is a ${kind.charAt(0).toUpperCase()}${kind.slice(1)}, not an Epic. Name the Epic that it belongs to.`;
}
