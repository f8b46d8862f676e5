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

/** An issue's body and the one before it. Despite its name, a revision's `diff` is its whole text. */
async function readBodies(github: GitHub, number: number): Promise<{ body: string; before?: string | null }> {
  const { issue } = await github.query<{
    issue: { body: string; userContentEdits: { nodes: { diff: string | null }[] } } | null;
  }>(`issue(number: ${number}) { body userContentEdits(first: 2) { nodes { diff } } }`);
  return { body: issue?.body ?? '', before: issue?.userContentEdits.nodes[1]?.diff };
}

/**
 * Applies `change` to an issue's body as it is now. GitHub has no compare-and-swap here, so the history is read
 * afterwards: if someone saved in between, the change is made again on their text.
 */
export async function changeBody(github: GitHub, number: number, change: (body: string) => string): Promise<void> {
  let { body: live } = await readBodies(github, number);
  let source = live;
  for (let tries = 0; tries < MOST_TRIES && change(source) !== live; tries++) {
    const written = change(source);
    await github.rest.issues.update({ ...github.here, issue_number: number, body: written });
    const { body, before } = await readBodies(github, number);
    const same = (a: string, b: string): boolean =>
      a.replaceAll('\r\n', '\n').trim() === b.replaceAll('\r\n', '\n').trim();
    if (!same(body, written) || !before || same(before, live)) return;
    [source, live] = [before, body];
  }
}
