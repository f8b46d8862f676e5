import { canSee, guardOf } from '../../model/access.js';
import { optionalTimestamp, timestamp } from '../../model/clock.js';
import type { Comment } from '../../model/comments.js';
import { urlOf, type Issue, type Item, type Rename } from '../../model/issues.js';
import type { Label } from '../../model/labels.js';
import { mentionsOf } from '../../model/mentions.js';
import { NotModelled } from '../../model/refusal.js';
import { issueTypeShape, subIssuesSummary } from '../../rest/shapes/issues.js';
import { connection, inOrder, type Order, type Paging } from '../connection.js';
import { own, type Context, type Fields, type Resolvers } from '../resolver.js';
import { nodeFields, postFields, UserContentEdit } from './posts.js';

export const stateOf = (item: Item) =>
  item.kind === 'PullRequest' && item.merge ? 'MERGED' : item.state.toUpperCase();

export const threadFields: Fields<Item> = {
  ...postFields,
  ...own<Item>('number', 'title'),
  url: urlOf,
  state: stateOf,
  closed: (item) => item.state === 'closed',
  closedAt: (item) => optionalTimestamp(item.closedAt),
  locked: () => false,
  labels: (item, args: Paging) => connection(item.labels, args),
  assignees: (item, args: Paging) => connection(item.assignees, args),
  comments: (item, args: Paging & { orderBy?: Order }) => connection(inOrder(item.comments, args.orderBy), args),
};

const linked =
  (link: 'subIssues' | 'blockedBy' | 'blocking') =>
  (issue: Issue, args: Paging, { by }: Context) =>
    connection(
      issue[link].filter((other) => canSee(by, other.repo)).map((other) => guardOf(other.repo) ?? other),
      args,
    );

const issueFields: Fields<Issue> = {
  ...threadFields,
  parent: ({ parent }) => parent && (guardOf(parent.repo) ?? parent),
  stateReason: (issue) => issue.stateReason?.toUpperCase(),
  issueType: (issue) => issue.type,
  subIssues: linked('subIssues'),
  blockedBy: linked('blockedBy'),
  blocking: linked('blocking'),
  subIssuesSummary,
  timelineItems(issue, args: Paging & { itemTypes?: string[] }, { by }) {
    if (args.itemTypes?.join() === 'RENAMED_TITLE_EVENT') return connection(issue.renames ?? [], args);
    if (args.itemTypes?.join() !== 'CROSS_REFERENCED_EVENT') throw new NotModelled('other events of a timeline');
    const sources = mentionsOf(issue).filter((source) => canSee(by, source.repo));
    return connection(
      sources.map((source) => guardOf(source.repo) ?? { kind: 'CrossReferencedEvent', source }),
      args,
    );
  },
};

const IssueComment: Fields<Comment> = {
  ...postFields,
  url: (comment) => `${urlOf(comment.item)}#issuecomment-${comment.id}`,
};

const IssueType: Fields<string> = {
  id: (name, _, { world }) => issueTypeShape(world, name).node_id,
  name: (name) => name,
  isEnabled: () => true,
};

type Summary = ReturnType<typeof subIssuesSummary>;

export const issueTypes: Resolvers = {
  Issue: issueFields,
  CrossReferencedEvent: own<{ source: Item }>('source'),
  RenamedTitleEvent: { ...own<Rename>('actor'), createdAt: (rename: Rename) => timestamp(rename.createdAt) },
  UserContentEdit,
  IssueComment,
  IssueType,
  Label: { ...nodeFields, ...own<Label>('name', 'color', 'description') },
  SubIssuesSummary: {
    ...own<Summary>('total', 'completed'),
    percentCompleted: (summary: Summary) => summary.percent_completed,
  },
};
