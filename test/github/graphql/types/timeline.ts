import { timestamp } from '../../model/clock.js';
import type { Pull } from '../../model/pulls.js';
import { NotModelled } from '../../model/refusal.js';
import { TIMELINE_KINDS, type TimelineItem } from '../../model/timeline.js';
import { connection, type Paging } from '../connection.js';
import { own, type Resolvers } from '../resolver.js';
import { gitObject } from './git.js';

export function timelineItems(pull: Pull, args: Paging & { itemTypes?: string[] }) {
  const kinds = args.itemTypes?.map((type) => TIMELINE_KINDS[type as keyof typeof TIMELINE_KINDS]);
  if (!kinds?.every(Boolean)) throw new NotModelled("other events of a pull request's timeline");
  const items = (pull.timeline ?? []).filter(({ kind }) => kinds.includes(kind));
  return connection(
    items.map((item) => (item.sha ? { ...gitObject(pull.repo, item.sha), kind: item.kind } : item)),
    args,
  );
}

const event = { ...own<TimelineItem>('actor'), createdAt: ({ at }: TimelineItem) => timestamp(at) };

export const timelineTypes: Resolvers = {
  LabeledEvent: { ...event, ...own<TimelineItem>('label') },
  BaseRefChangedEvent: event,
  ReopenedEvent: event,
  HeadRefForcePushedEvent: event,
  RemovedFromMergeQueueEvent: event,
};
