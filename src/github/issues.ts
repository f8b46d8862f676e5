import type { Classification } from '../core/config/config.js';
import type { Issue } from '../core/spec/issue.js';
import { after } from '../core/time.js';
import type { GitHub } from './client.js';
import { ACTOR, type Actor, type Labelled, LABELS, labelsOf, loginOf, readEach } from './connections.js';
import { LINK, linksOf, PLACE, type RawLink, type Related, stateOf } from './issue-links.js';

/** An issue with GitHub's own links, and no others yet. */
export interface Filed extends Issue {
  children: Filed[];
  /** Its parent's number, or 0 for one in another repository. */
  parent?: number;
  /** The issues without a parent that mention it. */
  mentions: number[];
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
/** GitHub allows a parent 100 children, so one page holds them all. */
const FAMILY = `subIssues(first: 100) { totalCount nodes { ${ISSUE} } }
  mentions: timelineItems(itemTypes: [CROSS_REFERENCED_EVENT], first: 100) {
    nodes { ... on CrossReferencedEvent { source { ... on Issue { ${PLACE} parent { number } } } } } }`;
const PER_REQUEST = { alone: 50, family: 10 };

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
    mentions: (raw.mentions?.nodes ?? []).flatMap((event) =>
      event?.source.parent ? [] : (local(event?.source) ?? []),
    ),
  };
}

function elsewhere({ totalCount, nodes }: Related<RawLink>, home: string): Related<RawLink> {
  const away = nodes.filter((node) => node?.repository.nameWithOwner !== home);
  return { totalCount: totalCount - nodes.length + away.length, nodes: away };
}

/** Issues by number, `alone` or with their children and mentions. A number that does not exist is left out. */
export async function readIssues(
  github: GitHub,
  numbers: readonly number[],
  depth: keyof typeof PER_REQUEST,
  classification: Classification | undefined,
): Promise<Map<number, Filed | 'pull'>> {
  const wanted = [...new Set(numbers)];
  const fields = depth === 'family' ? `${ISSUE} ${FAMILY}` : ISSUE;
  const raws = await readEach<number, ({ __typename: string } & RawIssue) | null>(
    github,
    wanted,
    PER_REQUEST[depth],
    (number) => `issueOrPullRequest(number: ${number}) { __typename ... on Issue { ${fields} } }`,
  );
  return new Map(
    wanted.flatMap((number, index) => {
      const raw = raws[index];
      return raw ? [[number, raw.__typename === 'Issue' ? filed(raw, classification) : 'pull'] as const] : [];
    }),
  );
}
