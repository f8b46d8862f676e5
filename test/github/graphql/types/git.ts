import { headline, typeOfEntry, type Signature, type TreeEntry } from '../../git/formats.js';
import { walk } from '../../git/history.js';
import { findEntry } from '../../git/trees.js';
import { demand } from '../../model/access.js';
import { emailOf, nodeId } from '../../model/accounts.js';
import { rollup, suitesOn } from '../../model/checks.js';
import { timestamp } from '../../model/clock.js';
import { notFound } from '../../model/refusal.js';
import type { Repository } from '../../model/repository.js';
import { appOf } from '../../rest/shapes/accounts.js';
import { connection, type Paging } from '../connection.js';
import { own, type Fields, type Resolvers } from '../resolver.js';

const KINDS = { blob: 'Blob', tree: 'Tree', commit: 'Commit', tag: 'Tag' } as const;
const TEXT_LIMIT = 512_000;

export interface GitSource {
  kind: (typeof KINDS)[keyof typeof KINDS];
  repo: Repository;
  sha: string;
  /** How it was reached, for its entries' paths. */
  path: string;
}

type EntrySource = TreeEntry & { repo: Repository; path: string };

export function gitObject(repo: Repository, sha: string | undefined, path = ''): GitSource | null {
  const type = sha && repo.git.typeOf(sha);
  return type ? { kind: KINDS[type], repo, sha, path } : null;
}

const common: Fields<GitSource> = {
  id: ({ kind, sha }) => nodeId(kind.charAt(0), sha),
  oid: ({ sha }) => sha,
  abbreviatedOid: ({ sha }) => sha.slice(0, 7),
  repository: ({ repo }) => repo,
};

const contentOf = ({ repo, sha }: GitSource) => repo.git.blob(sha);
const isBinary = (blob: GitSource) => contentOf(blob).subarray(0, 8000).includes(0);
const commitOf = ({ repo, sha }: GitSource) => repo.git.commit(sha);

const Blob: Fields<GitSource> = {
  ...common,
  isBinary,
  byteSize: (blob) => contentOf(blob).length,
  isTruncated: (blob) => contentOf(blob).length > TEXT_LIMIT,
  text: (blob) => (isBinary(blob) ? null : contentOf(blob).toString('utf8', 0, TEXT_LIMIT)),
};

const Tree: Fields<GitSource> = {
  ...common,
  entries: ({ repo, sha, path }) =>
    repo.git
      .tree(sha)
      .map((entry) => ({ ...entry, repo, path: `${path}/${entry.name}`.split('/').filter(Boolean).join('/') })),
};

const Entry: Fields<EntrySource> = {
  ...own<EntrySource>('name', 'path'),
  oid: ({ sha }) => sha,
  type: typeOfEntry,
  mode: ({ mode }) => parseInt(mode, 8),
  size: (entry) => (typeOfEntry(entry) === 'blob' ? entry.repo.git.blob(entry.sha).length : 0),
  object: ({ repo, sha, path }) => gitObject(repo, sha, path),
};

/** Null, not empty, when the commit has no checks and no statuses. */
export const rollupOf = (repo: Repository, sha: string) => (rollup(repo, sha).length > 0 ? gitObject(repo, sha) : null);

const Commit: Fields<GitSource> = {
  ...common,
  url: ({ repo, sha }) => `${repo.htmlUrl}/commit/${sha}`,
  message: (commit) => commitOf(commit).message,
  messageHeadline: (commit) => headline(commitOf(commit)),
  messageBody: (commit) => commitOf(commit).message.replace(/^.*\n*/, ''),
  author: (commit) => commitOf(commit).author,
  committer: (commit) => commitOf(commit).committer,
  authoredDate: (commit) => timestamp(commitOf(commit).author.time),
  committedDate: (commit) => timestamp(commitOf(commit).committer.time),
  tree: (commit) => gitObject(commit.repo, commitOf(commit).tree),
  parents: (commit, args: Paging) =>
    connection(
      commitOf(commit).parents.map((sha) => gitObject(commit.repo, sha)),
      args,
    ),
  history: ({ repo, sha }, args: Paging) =>
    connection(
      walk(repo.git, sha)
        .reverse()
        .map((commit) => gitObject(repo, commit.sha)),
      args,
    ),
  // A missing path is an error here, whereas `object(expression:)` is simply null.
  file(commit, { path }: { path: string }, { by }): EntrySource {
    const { repo } = commit;
    demand(by, repo, 'contents', 'read');
    const entry =
      findEntry(repo.git, commitOf(commit).tree, path) ?? notFound(`Could not resolve file for path '${path}'.`);
    return { ...entry, repo, path };
  },
  statusCheckRollup: ({ repo, sha }) => rollupOf(repo, sha),
  checkSuites({ repo, sha }, args: Paging & { filterBy?: { appId?: number; checkName?: string } }, { by }) {
    demand(by, repo, 'checks', 'read');
    const { appId, checkName } = args.filterBy ?? {};
    const suites = suitesOn(repo, sha).filter(
      ({ app, checks }) =>
        (!appId || appOf(repo.world, app).id === appId) &&
        (!checkName || checks.some(({ name }) => name === checkName)),
    );
    return connection(suites, args);
  },
};

const GitActor: Fields<Signature> = {
  ...own<Signature>('name', 'email'),
  date: ({ time }) => timestamp(time),
  user: ({ email }, _, { world }) => world.accounts.all.find((account) => emailOf(account) === email),
};

export const gitTypes: Resolvers = { Blob, Tree, TreeEntry: Entry, Commit, Tag: common, GitActor };
