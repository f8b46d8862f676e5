import { AUTO_MERGE, type Consent } from '../core/merging/candidate.js';
import type { OpenPull } from '../core/stack/pull.js';
import { absentOn, type GitHub } from './client.js';
import type { IsOurs } from './comments.js';
import { ACTOR, type Actor, loginOf } from './connections.js';
import type { People } from './people.js';
import type { Ask } from './sweep.js';

interface RawEvent {
  __typename: string;
  actor?: Actor | null;
  createdAt?: string;
  label?: { name: string };
}

export interface Timeline {
  headRepository: { name: string; owner: { login: string } } | null;
  timelineItems: { nodes: RawEvent[] };
}

const TIMELINE = `headRepository { name owner { login } }
  timelineItems(last: 100, itemTypes: [LABELED_EVENT, BASE_REF_CHANGED_EVENT, REOPENED_EVENT,
    PULL_REQUEST_COMMIT, HEAD_REF_FORCE_PUSHED_EVENT, REMOVED_FROM_MERGE_QUEUE_EVENT]) { nodes { __typename
    ... on LabeledEvent { actor ${ACTOR} createdAt label { name } }
    ... on BaseRefChangedEvent { actor ${ACTOR} }
    ... on ReopenedEvent { actor ${ACTOR} } } }`;

const PAGE = 100;

export function timelineAsk({ number }: { number: number }): Ask {
  return { field: () => `pullRequest(number: ${number}) { ${TIMELINE} }`, share: 1 / 20 };
}

function isOffer({ label }: RawEvent): boolean {
  return label?.name.toLowerCase() === AUTO_MERGE;
}

function isPush({ __typename }: RawEvent): boolean {
  return __typename === 'PullRequestCommit' || __typename === 'HeadRefForcePushedEvent';
}

export function wasEjected({ timelineItems: { nodes } }: Timeline): boolean {
  const left = nodes.findLastIndex(({ __typename }) => __typename === 'RemovedFromMergeQueueEvent');
  return left > nodes.findLastIndex((event) => isOffer(event) || isPush(event));
}

/**
 * Who has moved the head since a time, or nothing if GitHub cannot say. A commit's author and dates are whatever its
 * maker typed, so this goes by the repository's activity. Times are whole seconds: `tied` says whether that one counts.
 */
async function pushersSince(
  github: GitHub,
  { headRepository: from }: Timeline,
  pull: OpenPull,
  since: number,
  tied: boolean,
): Promise<string[] | undefined> {
  if (!from) return undefined;
  const reply = await github.rest.repos
    .listActivities({ owner: from.owner.login, repo: from.name, ref: `refs/heads/${pull.branch}`, per_page: PAGE })
    .catch(absentOn(403, 404, 422));
  if (reply?.data[0]?.after !== pull.head.oid) return undefined;
  const later = reply.data.filter(({ timestamp, activity_type: type }) =>
    Date.parse(timestamp) === since ? tied && type !== 'branch_creation' : Date.parse(timestamp) > since,
  );
  return later.length === PAGE ? undefined : later.map(({ actor }) => actor?.login ?? 'ghost');
}

/**
 * Whether a writer added the label, and only writers and the engine have changed what it merges since.
 * Without `withPushes` it stops short of the request that says who has pushed.
 */
export async function readConsent(
  github: GitHub,
  { people, isOurs }: { people: People; isOurs: IsOurs },
  pull: OpenPull,
  timeline: Timeline,
  withPushes: boolean = true,
): Promise<Consent> {
  const events = timeline.timelineItems.nodes;
  const offer = events.findLast(isOffer);
  if (!offer?.actor || !offer.createdAt) return { is: 'untraced', what: 'label' };
  const labeller = loginOf(offer.actor);
  if (!(await people.mayWrite(labeller))) return { is: 'outsider', by: labeller, did: 'labelled' };
  const since = events.slice(events.indexOf(offer) + 1);
  for (const { __typename: type, actor = null } of since) {
    const did = type === 'BaseRefChangedEvent' ? 'retargeted' : type === 'ReopenedEvent' ? 'reopened' : undefined;
    if (did && !(await isOurs(loginOf(actor)))) return { is: 'outsider', by: loginOf(actor), did };
  }
  if (!withPushes) return { is: 'unasked' };
  const pushers = await pushersSince(github, timeline, pull, Date.parse(offer.createdAt), since.some(isPush));
  if (!pushers) return { is: 'untraced', what: 'pushes' };
  for (const by of pushers) if (!(await isOurs(by))) return { is: 'outsider', by, did: 'pushed' };
  return { is: 'given' };
}
