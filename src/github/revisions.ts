import { Failure } from '../core/failure.js';
import { asSaved } from '../core/text.js';
import { after, type Instant } from '../core/time.js';
import type { GitHub } from './client.js';
import { ACTOR, type Actor, loginOf, readEach } from './connections.js';

const KEPT = 50;
const MOST_TRIES = 3;

interface RawHistory {
  userContentEdits: { totalCount: number; nodes: { editedAt: string; editor: Actor | null }[] };
  timelineItems: { nodes: { createdAt: string; actor: Actor | null }[] };
}

/** Who changed each issue's body or title, and when. Undefined where there is too much history to be sure of. */
export async function readEditors(
  github: GitHub,
  issues: readonly number[],
): Promise<({ by: string; at: Instant }[] | undefined)[]> {
  const raws = await readEach<number, RawHistory | null>(
    github,
    issues,
    25,
    (number) => `issue(number: ${number}) {
      userContentEdits(first: ${KEPT}) { totalCount nodes { editedAt editor ${ACTOR} } }
      timelineItems(last: ${KEPT}, itemTypes: [RENAMED_TITLE_EVENT]) { nodes { ... on RenamedTitleEvent { createdAt actor ${ACTOR} } } } }`,
  );
  return raws.map((raw) => {
    if (!raw || raw.userContentEdits.totalCount > KEPT || raw.timelineItems.nodes.length >= KEPT) return undefined;
    return [
      ...raw.userContentEdits.nodes.map(({ editor, editedAt }) => ({ by: loginOf(editor), at: after(editedAt) })),
      ...raw.timelineItems.nodes.map(({ actor, createdAt }) => ({ by: loginOf(actor), at: after(createdAt) })),
    ];
  });
}

interface Bodies {
  id: string;
  body: string;
  /** The latest revisions, newest first. Despite its name, a revision's `diff` is its whole text. */
  userContentEdits: { nodes: { diff: string | null }[] };
}

const BODIES = 'id body userContentEdits(first: 2) { nodes { diff } }';

function same(a: string, b: string): boolean {
  return asSaved(a) === asSaved(b);
}

async function readBodies(github: GitHub, number: number): Promise<Bodies> {
  const { issue } = await github.query<{ issue: Bodies | null }>(`issue(number: ${number}) { ${BODIES} }`);
  if (!issue) throw new Failure('changed', `Issue #${number} has just gone.`);
  return issue;
}

/** The reply brings the history with it, unless that does not show this very edit yet. */
async function writeBody(github: GitHub, number: number, id: string, body: string): Promise<Bodies> {
  const { updateIssue } = await github.graphql<{ updateIssue: { issue: Bodies } }>(
    `mutation($id: ID!, $body: String!) { updateIssue(input: { id: $id, body: $body }) { issue { ${BODIES} } } }`,
    { id, body },
    { edits: true },
  );
  const { issue } = updateIssue;
  return same(issue.userContentEdits.nodes[0]?.diff ?? '', body) ? issue : readBodies(github, number);
}

/**
 * Applies `change` to an issue's body as it is now. GitHub has no compare-and-swap here, so the history is read
 * afterwards: if someone saved in between, the change is made again on their text.
 */
export async function changeBody(github: GitHub, number: number, change: (body: string) => string): Promise<void> {
  const { id, body: found } = await readBodies(github, number);
  let [source, live] = [found, found];
  for (let tries = 0; tries < MOST_TRIES && change(source) !== live; tries++) {
    const written = change(source);
    const { body, userContentEdits } = await writeBody(github, number, id, written);
    const before = userContentEdits.nodes[1]?.diff;
    if (!same(body, written) || !before || same(before, live)) return;
    [source, live] = [before, body];
  }
}
