import { type Issue, type IssueState, kindOf, type Link } from '../core/spec/issue.js';
import { after } from '../core/time.js';
import type { GitHub } from './client.js';
import { ACTOR, type Actor, type Labelled, LABELS, labelsOf, loginOf, readEach } from './connections.js';

interface RawLink {
  number: number;
  state: string;
  stateReason: string | null;
  repository: { nameWithOwner: string };
}

/** An issue that the token may not see is null, or is only counted. */
interface Related<T> {
  totalCount: number;
  nodes: (T | null)[];
}

interface RawIssue extends RawLink, Labelled {
  title: string;
  body: string;
  createdAt: string;
  lastEditedAt: string | null;
  author: Actor | null;
  issueType: { name: string } | null;
  blockedBy: Related<RawLink>;
  subIssues?: Related<RawIssue>;
}

const LINK = 'number state stateReason repository { nameWithOwner }';
const ISSUE = `${LINK} title body createdAt lastEditedAt author ${ACTOR} issueType { name } ${LABELS}
  blockedBy(first: 100) { totalCount nodes { ${LINK} } }`;
/** GitHub allows a parent 100 children, so one page holds them all. */
const CHILDREN = `subIssues(first: 100) { totalCount nodes { ${ISSUE} } }`;
const FEATURES_PER_REQUEST = 10;

function stateOf({ state, stateReason }: RawLink): IssueState {
  if (state === 'OPEN') return 'open';
  return (stateReason ?? 'COMPLETED') === 'COMPLETED' ? 'done' : 'dropped';
}

function links(home: string, related: Related<RawLink> | undefined): Link[] {
  const seen = (related?.nodes ?? [])
    .filter((raw) => raw !== null)
    .map((raw): Link => {
      const { nameWithOwner } = raw.repository;
      const local = nameWithOwner === home;
      return {
        name: `${local ? '' : nameWithOwner}#${raw.number}`,
        number: local ? raw.number : undefined,
        state: stateOf(raw),
      };
    });
  return seen.length < (related?.totalCount ?? 0)
    ? [...seen, { name: 'an issue that the token cannot see', state: 'open' }]
    : seen;
}

function issueOf(raw: RawIssue): Issue {
  const home = raw.repository.nameWithOwner;
  return {
    number: raw.number,
    title: raw.title,
    body: raw.body,
    state: stateOf(raw),
    labels: labelsOf(raw),
    type: raw.issueType?.name,
    author: loginOf(raw.author),
    editedAt: after(raw.lastEditedAt ?? raw.createdAt),
    blockers: links(home, raw.blockedBy),
    children: (raw.subIssues?.nodes ?? []).flatMap((child) =>
      child?.repository.nameWithOwner === home ? issueOf(child) : [],
    ),
    foreignChildren: links(home, raw.subIssues).filter(({ number }) => number === undefined),
  };
}

/**
 * Each numbered issue with its children, and their children where they are Features.
 * The levels are read apart: GitHub prices a nested query as if every page were full.
 */
export async function readTrees(github: GitHub, numbers: readonly number[]): Promise<(Issue | 'pull' | undefined)[]> {
  const roots = await readEach<number, ({ __typename: string } & RawIssue) | null>(
    github,
    numbers,
    5,
    (number) => `issueOrPullRequest(number: ${number}) { __typename ... on Issue { ${ISSUE} ${CHILDREN} } }`,
  );
  const trees = roots.map((raw) => (raw?.__typename === 'PullRequest' ? 'pull' : raw ? issueOf(raw) : undefined));
  const features = trees
    .flatMap((tree) => (typeof tree === 'object' ? tree.children : []))
    .filter((child) => kindOf(child) === 'feature');
  const whole = await readEach<Issue, RawIssue | null>(
    github,
    features,
    FEATURES_PER_REQUEST,
    ({ number }) => `issue(number: ${number}) { ${ISSUE} ${CHILDREN} }`,
  );
  features.forEach((feature, index) => Object.assign(feature, whole[index] && issueOf(whole[index])));
  return trees;
}
