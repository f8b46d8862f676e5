import type { Said } from '../core/babysit/feedback.js';
import { isBabysitComment } from '../core/babysit/record.js';
import type { GitHub } from './client.js';
import type { IsOurs } from './comments.js';

export async function readConversation(github: GitHub, pull: number): Promise<(Said & { id: number })[]> {
  const all = await github.paginate(github.rest.issues.listComments, {
    ...github.here,
    issue_number: pull,
    per_page: 100,
  });
  return all.map(({ id, user, body = '' }) => ({ id: Number(id), author: user?.login ?? 'ghost', body }));
}

export async function findBabysitComment<T extends Said>(all: readonly T[], isOurs: IsOurs): Promise<T | undefined> {
  for (const one of all) if (isBabysitComment(one.body) && (await isOurs(one.author))) return one;
  return undefined;
}

export async function ensureBabysitComment(github: GitHub, isOurs: IsOurs, pull: number, body: string): Promise<void> {
  const { here, rest } = github;
  const ours = await findBabysitComment(await readConversation(github, pull), isOurs);
  if (!ours) await rest.issues.createComment({ ...here, issue_number: pull, body });
  else if (ours.body !== body) await rest.issues.updateComment({ ...here, comment_id: ours.id, body });
}
