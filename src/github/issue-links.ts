import type { IssueState, Link } from '../core/spec/issue.js';
import { nameOf, type Reference } from '../core/spec/references.js';
import type { GitHub } from './client.js';

export interface RawLink {
  number: number;
  state: string;
  stateReason?: string | null;
  repository: { nameWithOwner: string };
  subIssuesSummary?: { total: number; completed: number };
}

/** An issue that the token may not see is null, or is only counted. */
export interface Related<T> {
  totalCount: number;
  nodes: (T | null)[];
}

export const PLACE = 'number repository { nameWithOwner }';
export const LINK = `${PLACE} state stateReason subIssuesSummary { total completed }`;
const LINKS_PER_REQUEST = 100;

export function stateOf({ state, stateReason }: RawLink): IssueState {
  if (state === 'OPEN') return 'open';
  return state === 'MERGED' || (stateReason ?? 'COMPLETED') === 'COMPLETED' ? 'done' : 'dropped';
}

/** A parent stands for all its children, so one that was closed ahead of them is not done. */
function linkOf(home: string | undefined, raw: RawLink): Link {
  const { nameWithOwner } = raw.repository;
  const local = nameWithOwner === home;
  const name = `${local ? '' : nameWithOwner}#${raw.number}`;
  const { total = 0, completed = 0 } = raw.subIssuesSummary ?? {};
  if (stateOf(raw) === 'done' && completed < total) return { name: `an open sub-issue of ${name}`, state: 'open' };
  return { name, number: local ? raw.number : undefined, state: stateOf(raw) };
}

export function linksOf(home: string, related: Related<RawLink> | undefined): Link[] {
  const seen = (related?.nodes ?? []).flatMap((raw) => (raw ? linkOf(home, raw) : []));
  return seen.length < (related?.totalCount ?? 0)
    ? [...seen, { name: 'an issue that the token cannot see', state: 'open' }]
    : seen;
}

type Found = { item: (RawLink & { pullState?: string }) | null } | null;

/** The state of issues and pull requests in any repository, by each reference's name. One that cannot be found is left out. */
export async function readLinks(github: GitHub, home: string, all: readonly Reference[]): Promise<Map<string, Link>> {
  const wanted = [...new Map(all.map((reference) => [nameOf(reference), reference])).values()];
  const links = new Map<string, Link>();
  for (let start = 0; start < wanted.length; start += LINKS_PER_REQUEST) {
    const batch = wanted.slice(start, start + LINKS_PER_REQUEST);
    const places = [...new Set(batch.map(({ repository = home }) => repository))];
    const variables = places.flatMap((place, at) =>
      place.split('/').map((part, nth) => [`p${at}_${nth}`, part] as const),
    );
    const fields = batch.map(({ repository = home, number }, index) => {
      const place = `$p${places.indexOf(repository)}`;
      return `k${index}: repository(owner: ${place}_0, name: ${place}_1) { item: issueOrPullRequest(number: ${number}) {
        ... on Issue { ${LINK} } ... on PullRequest { ${PLACE} pullState: state } } }`;
    });
    const data = await github.graphql<Record<string, Found>>(
      `query(${variables.map(([name]) => `$${name}: String!`).join(', ')}) { ${fields.join('\n')} }`,
      Object.fromEntries(variables),
    );
    batch.forEach((reference, index) => {
      const raw = data[`k${index}`]?.item;
      const asPull = raw?.pullState && { state: raw.pullState, stateReason: 'NOT_PLANNED' };
      if (raw) links.set(nameOf(reference), linkOf(home, { ...raw, ...asPull }));
    });
  }
  return links;
}
