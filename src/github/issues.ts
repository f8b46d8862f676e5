import type { Classification } from '../core/config/config.js';
import type { Issue } from '../core/spec/issue.js';
import { after } from '../core/time.js';
import { ACTOR, type Actor, type Labelled, LABELS, labelsOf, loginOf } from './connections.js';
import { LINK, linksOf, PLACE, type RawLink, type Related, stateOf } from './issue-links.js';
import type { Ask, Sweep } from './sweep.js';

/** An issue with GitHub's own links, and no others yet. */
export interface Filed extends Issue {
  children: Filed[];
  /** Its parent's number, or 0 for one in another repository. */
  parent?: number;
  /** The issues without a parent that mention it. */
  mentions: number[];
  /** How many sub-issues it has, wherever they are. */
  size: number;
}

interface RawPlace {
  number?: number;
  repository?: { nameWithOwner: string };
  parent?: RawPlace | null;
}

interface RawIssue extends RawLink, Labelled {
  title: string;
  body: string;
  createdAt: string;
  lastEditedAt: string | null;
  author: Actor | null;
  issueType: { name: string } | null;
  parent: RawPlace | null;
  blockedBy: Related<RawLink>;
  subIssues?: Related<RawIssue>;
  mentions?: { nodes: ({ source: RawPlace } | null)[] };
}

const ISSUE = `${LINK} title body createdAt lastEditedAt author ${ACTOR} issueType { name } ${LABELS} parent { ${PLACE} }
  blockedBy(first: 100) { totalCount nodes { ${LINK} } }`;
const MENTIONS = `mentions: timelineItems(itemTypes: [CROSS_REFERENCED_EVENT], first: 100) {
    nodes { ... on CrossReferencedEvent { source { ... on Issue { ${PLACE} parent { number } } } } } }`;
/** GitHub allows a parent 100 children, so one page holds them all. */
export const MOST_CHILDREN = 100;
const PER_REQUEST = 250;

/** An issue alone, or with its mentions and as many `children` as it is thought to have. GitHub charges for a full page. */
export interface Wanted {
  number: number;
  children?: number;
}

export function issueAsk({ number, children }: Wanted): Ask {
  const page = Math.min(Math.max(children ?? 0, 1), MOST_CHILDREN);
  const family =
    children === undefined ? '' : `subIssues(first: ${page}) { totalCount nodes { ${ISSUE} } } ${MENTIONS}`;
  return {
    field: () => `issueOrPullRequest(number: ${number}) { __typename ... on Issue { ${ISSUE} ${family} } }`,
    share: (1 + page) / PER_REQUEST,
  };
}

function filed(raw: RawIssue, classification: Classification | undefined): Filed {
  const home = raw.repository.nameWithOwner;
  const local = (place: RawPlace | null | undefined): number | undefined =>
    place?.repository?.nameWithOwner === home ? place.number : undefined;
  return {
    number: raw.number,
    title: raw.title,
    body: raw.body,
    state: stateOf(raw),
    labels: labelsOf(raw),
    type: raw.issueType?.name,
    author: loginOf(raw.author),
    editedAt: after(raw.lastEditedAt ?? raw.createdAt),
    blockers: linksOf(home, raw.blockedBy),
    children: (raw.subIssues?.nodes ?? []).flatMap((child) =>
      child && local(child) ? filed(child, classification) : [],
    ),
    foreignChildren: linksOf(home, raw.subIssues && elsewhere(raw.subIssues, home)),
    repository: home,
    classification,
    createdAt: after(raw.createdAt),
    reopened: raw.stateReason === 'REOPENED',
    parent: raw.parent ? (local(raw.parent) ?? 0) : undefined,
    size: raw.subIssues?.totalCount ?? raw.subIssuesSummary?.total ?? 0,
    mentions: (raw.mentions?.nodes ?? []).flatMap((event) =>
      event?.source.parent ? [] : (local(event?.source) ?? []),
    ),
  };
}

function elsewhere({ totalCount, nodes }: Related<RawLink>, home: string): Related<RawLink> {
  const away = nodes.filter((node) => node?.repository.nameWithOwner !== home);
  return { totalCount: totalCount - nodes.length + away.length, nodes: away };
}

/** Issues by number. One with more children than was thought is read again. A number that does not exist is left out. */
export async function readIssues(
  sweep: Sweep,
  wanted: readonly Wanted[],
  classification: Classification | undefined,
): Promise<Map<number, Filed | 'pull'>> {
  const raws = await sweep.read<({ __typename: string } & RawIssue) | null>(wanted.map(issueAsk));
  const issues = new Map<number, Filed | 'pull'>();
  const larger: Wanted[] = [];
  for (const [index, { number, children = MOST_CHILDREN }] of wanted.entries()) {
    const raw = raws[index];
    if (children < MOST_CHILDREN && (raw?.subIssues?.totalCount ?? 0) > children)
      larger.push({ number, children: MOST_CHILDREN });
    else if (raw) issues.set(number, raw.__typename === 'Issue' ? filed(raw, classification) : 'pull');
  }
  return larger.length === 0 ? issues : new Map([...issues, ...(await readIssues(sweep, larger, classification))]);
}
