import { type Command, parseRequests } from '../core/control/commands.js';
import { marker, markerKey } from '../core/markers.js';
import { after, type Instant } from '../core/time.js';
import { absentOn, type GitHub } from './client.js';

/** Whether the engine could have written as a login. */
export type IsOurs = (login: string) => Promise<boolean>;

export interface Recent {
  /** Everyone's `/plate` comments, oldest first. */
  commands: Command[];
  /** The comments that carry one of our markers, whoever wrote them. */
  marked: { id: number; by: string; issue: number; key: string }[];
}

export async function readRecentComments(github: GitHub, since: Instant): Promise<Recent> {
  const comments = await github.paginate(github.rest.issues.listCommentsForRepo, {
    ...github.here,
    since: since.replace(/\.\d+/, ''),
    per_page: 100,
  });
  const issueAt = (url: string): number => Number(url.split('/').at(-1));
  const marked = comments.flatMap(({ id, issue_url: url, user, body }) => {
    const key = markerKey(body ?? '');
    return key ? { id: Number(id), by: user?.login ?? 'ghost', issue: issueAt(url), key } : [];
  });
  const commands = comments
    .map(({ id, issue_url: url, user, created_at: at, body }): Command => {
      const issue = issueAt(url);
      return {
        id: Number(id),
        issue,
        by: user?.login ?? 'ghost',
        at: after(at),
        requests: parseRequests(body ?? '', issue),
      };
    })
    // `since` goes by the last edit, and an edit must not bring an old command back.
    .filter(({ requests, at }) => requests.length > 0 && at >= since)
    .sort((a, b) => a.id - b.id);
  return { commands, marked };
}

export async function findOurs<T extends { body?: string | null; user: { login: string } | null }>(
  all: T[],
  key: string,
  isOurs: IsOurs,
): Promise<T | undefined> {
  for (const one of all)
    if (markerKey(one.body ?? '') === key && (await isOurs(one.user?.login ?? 'ghost'))) return one;
  return undefined;
}

/** Makes our one comment with `key` on an issue say `text`, wherever in the thread it is. Its `id`, if known, saves reading the thread. */
export async function ensureComment(
  github: GitHub,
  isOurs: IsOurs,
  issue: number,
  key: string,
  text: string,
  id?: number,
): Promise<void> {
  const { issues } = github.rest;
  const body = `${marker(key)}\n${text}`;
  if (id && (await issues.updateComment({ ...github.here, comment_id: id, body }).catch(absentOn(404)))) return;
  const ours = await findOurs(
    await github.paginate(issues.listComments, { ...github.here, issue_number: issue, per_page: 100 }),
    key,
    isOurs,
  );
  if (!ours) await issues.createComment({ ...github.here, issue_number: issue, body });
  else if (ours.body !== body) await issues.updateComment({ ...github.here, comment_id: ours.id, body });
}

/** The number of our open Task with `key`, which is opened if there is none. */
export async function ensureTask(
  github: GitHub,
  isOurs: IsOurs,
  key: string,
  title: string,
  text: string,
): Promise<number> {
  const { issues } = github.rest;
  const open = await github.paginate(issues.listForRepo, {
    ...github.here,
    labels: 'Task',
    state: 'open',
    per_page: 100,
  });
  const ours = await findOurs(open, key, isOurs);
  return (
    ours ??
    (
      await issues.create({
        ...github.here,
        title,
        body: `${marker(key)}\n${text}`,
        labels: ['Task', 'need:human-review'],
      })
    ).data
  ).number;
}
