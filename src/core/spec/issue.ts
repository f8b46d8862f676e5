import type { Classification } from '../config/config.js';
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
  /** `owner/name`, by which a body may also refer to this repository's issues. */
  repository?: string;
  /** How its repository marks kinds, if it says. */
  classification?: Classification;
  createdAt?: Instant;
  /** Whether it is open again after being closed. */
  reopened?: boolean;
}

const KINDS = ['trace', 'epic', 'feature', 'task', 'bug'] as const;
export type Kind = (typeof KINDS)[number];

export function kindOf({
  labels,
  type,
  classification,
}: Pick<Issue, 'labels' | 'type' | 'classification'>): Kind | undefined {
  const byLabel = KINDS.find((kind) => labels.includes(kind));
  const byType = KINDS.find((kind) => kind === type?.toLowerCase());
  if (classification === 'labels') return byLabel;
  // Every organization has the types Task, Bug and Feature, so unless told otherwise a label is the more deliberate sign.
  return classification === 'types' ? (byType ?? byLabel) : (byLabel ?? byType);
}

/** The title without invisible characters or its template's prefix, such as `☄️ Trace: `. */
export function plainTitle(issue: Pick<Issue, 'title'>): string {
  const title = issue.title.replace(/\p{Default_Ignorable_Code_Point}/gu, '');
  return title.replace(/^[^\p{L}\p{N}]*(epic|feature|trace|task)\s*:\s*/iu, '') || title;
}

/** Why what has a number is neither an Epic nor a Feature, if it is neither. */
export function whyNotEpic(number: number, found: Issue | 'pull' | undefined): string | undefined {
  if (!found) return `Issue #${number} does not exist.`;
  if (found === 'pull') return `#${number} is a pull request, not an Epic or a Feature.`;
  const kind = kindOf(found);
  if (kind === 'epic' || kind === 'feature') return undefined;
  const mark = found.classification === 'labels' ? 'label' : 'label or issue type';
  if (!kind) return `#${number} is not an Epic or a Feature. Give it the ${mark} \`epic\` or \`feature\`.`;
  return `#${number} is a ${kind.charAt(0).toUpperCase()}${kind.slice(1)}, not an Epic. Name the Epic or Feature that it belongs to.`;
}
