import { seconds } from '../model/clock.js';
import type { Repository } from '../model/repository.js';

const LAGGING = ['Issue', 'PullRequest', 'IssueComment', 'Discussion'];

/** Leaves out what is too new for lists to show. */
export function listed<T>(items: T[]): T[] {
  return items.filter((item) => {
    const { kind = '', repo, createdAt = 0 } = item as { kind?: string; repo?: Repository; createdAt?: number };
    const lag = repo?.world.settings.listLag;
    return !lag || !LAGGING.includes(kind) || createdAt + lag <= repo.world.clock.now();
  });
}

/** Thirty a page by default; a request for more than 100 silently gets 100. */
export function cutPage<T>(all: T[], url: URL, headers: Record<string, string>): T[] {
  const items = listed(all);
  const asked = (name: string) => Math.max(0, Number(url.searchParams.get(name)));
  const size = Math.min(asked('per_page') || 30, 100);
  const page = asked('page') || 1;
  const last = Math.ceil(items.length / size);
  const links = Object.entries({
    prev: page > 1 && page - 1,
    next: page < last && page + 1,
    last: page < last && last,
    first: page > 1 && 1,
  }).flatMap(([relation, number]) => {
    if (!number) return [];
    const target = new URL(url);
    target.searchParams.set('page', String(number));
    return `<${target.href}>; rel="${relation}"`;
  });
  if (links.length > 0) headers.link = links.join(', ');
  return items.slice((page - 1) * size, page * size);
}

interface Dated {
  createdAt: number;
  updatedAt: number;
  comments?: unknown[];
}

/** Takes the items in order of creation, which breaks ties. */
export function ordered<T extends Dated>(
  items: T[],
  key: 'created' | 'updated' | 'comments',
  direction: 'asc' | 'desc',
): T[] {
  const value = (item: T) =>
    key === 'comments' ? (item.comments?.length ?? 0) : key === 'updated' ? seconds(item.updatedAt) : 0;
  const ascending = items.toSorted((a, b) => value(a) - value(b));
  return direction === 'asc' ? ascending : ascending.reverse();
}

/** `since` is inclusive, and goes by the last update. */
export function updatedSince<T extends Dated>(items: T[], since: string | undefined): T[] {
  return since ? items.filter((item) => seconds(item.updatedAt) >= seconds(Date.parse(since))) : items;
}
