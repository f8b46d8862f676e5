import { NotModelled, Refusal } from '../model/refusal.js';
import { listed, ordered } from '../rest/paging.js';

export interface Paging {
  first?: number | null;
  last?: number | null;
  after?: string | null;
  before?: string | null;
}

export interface Order {
  field: string;
  direction: 'ASC' | 'DESC';
}

/** Names the item where it has an id, so that paging survives changes earlier in the list. */
function cursorOf(item: unknown, index: number): string {
  return Buffer.from(`cursor:${index}:${(item as { id?: number }).id ?? ''}`).toString('base64');
}

function positionOf(items: unknown[], cursor: string, shiftIfGone: number): number {
  const [, index, id] = /^cursor:(\d+):(\d*)$/.exec(Buffer.from(cursor, 'base64').toString()) ?? [];
  if (!index)
    throw new Refusal(422, `\`${cursor}\` does not appear to be a valid cursor.`, { type: 'INVALID_CURSOR_ARGUMENTS' });
  if (!id) return Number(index);
  const found = items.findIndex((item) => (item as { id?: number }).id === Number(id));
  return found >= 0 ? found : Number(index) + shiftIfGone;
}

export function connection<T>(all: T[], { first, last, after, before }: Paging) {
  const items = listed(all);
  let start = after ? positionOf(items, after, -1) + 1 : 0;
  let end = before ? Math.min(items.length, positionOf(items, before, 0)) : items.length;
  if (typeof first === 'number') end = Math.min(end, start + first);
  if (typeof last === 'number') start = Math.max(start, end - last);
  const nodes = items.slice(start, end);
  const edges = nodes.map((node, offset) => ({ node, cursor: cursorOf(node, start + offset) }));
  const cursors = { startCursor: edges[0]?.cursor ?? null, endCursor: edges.at(-1)?.cursor ?? null };
  return {
    nodes,
    edges,
    totalCount: items.length,
    pageInfo: { hasPreviousPage: start > 0, hasNextPage: end < items.length, ...cursors },
  };
}

const SORT_KEYS: Record<string, 'created' | 'updated' | 'comments'> = {
  CREATED_AT: 'created',
  UPDATED_AT: 'updated',
  COMMENTS: 'comments',
};

export function inOrder<T extends { createdAt: number; updatedAt: number }>(
  items: T[],
  order: Order | null | undefined,
): T[] {
  if (!order) return items;
  const key = SORT_KEYS[order.field];
  if (!key) throw new NotModelled(`ordering by ${order.field}`);
  return ordered(items, key, order.direction === 'ASC' ? 'asc' : 'desc');
}
