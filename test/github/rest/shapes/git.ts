import { posix } from 'node:path';
import type { FileDiff } from '../../git/diff.js';
import { typeOfEntry, type Commit, type Signature } from '../../git/formats.js';
import type { Leaf } from '../../git/trees.js';
import { emailOf, nodeId } from '../../model/accounts.js';
import { timestamp } from '../../model/clock.js';
import { notFound } from '../../model/refusal.js';
import type { Repository } from '../../model/repository.js';
import type { Schemas } from '../route.js';
import { userShape } from './accounts.js';

const signatureShape = ({ name, email, time }: Signature) => ({ name, email, date: timestamp(time) });

const pointer = (repo: Repository, sha: string) => ({
  sha,
  url: `${repo.apiUrl}/commits/${sha}`,
  html_url: `${repo.htmlUrl}/commit/${sha}`,
});

export function gitCommitShape(repo: Repository, commit: Commit): Schemas['git-commit'] {
  const verified = repo.signed.has(commit.sha);
  return {
    ...pointer(repo, commit.sha),
    node_id: nodeId('C', commit.sha),
    message: commit.message,
    author: signatureShape(commit.author),
    committer: signatureShape(commit.committer),
    tree: { sha: commit.tree, url: `${repo.apiUrl}/git/trees/${commit.tree}` },
    parents: commit.parents.map((sha) => pointer(repo, sha)),
    verification: {
      verified,
      reason: verified ? 'valid' : 'unsigned',
      signature: null,
      payload: null,
      verified_at: null,
    },
  };
}

export function commitShape(repo: Repository, commit: Commit): Schemas['commit'] {
  const { sha, node_id, url, html_url, parents, ...details } = gitCommitShape(repo, commit);
  const user = ({ email }: Signature) => {
    const account = repo.world.accounts.all.find((known) => emailOf(known) === email);
    return account ? userShape(repo.world, account) : null;
  };
  return {
    ...{ sha, node_id, url, html_url, parents },
    comments_url: `${url}/comments`,
    commit: { ...details, url, comment_count: 0 },
    author: user(commit.author),
    committer: user(commit.committer),
  };
}

export function simpleCommitShape({ sha, tree, message, author, committer }: Commit): Schemas['simple-commit'] {
  const person = ({ name, email }: Signature) => ({ name, email });
  return {
    id: sha,
    tree_id: tree,
    message,
    timestamp: timestamp(committer.time),
    author: person(author),
    committer: person(committer),
  };
}

export function fileShape(repo: Repository, commit: string, file: FileDiff): Schemas['diff-entry'] {
  const { sha, status, additions, deletions, patch } = file;
  const path = encodeURIComponent(file.path);
  return {
    ...{ sha, status, additions, deletions, patch },
    filename: file.path,
    previous_filename: file.previousPath,
    changes: additions + deletions,
    blob_url: `${repo.htmlUrl}/blob/${commit}/${path}`,
    raw_url: `${repo.htmlUrl}/raw/${commit}/${path}`,
    contents_url: `${repo.apiUrl}/contents/${path}?ref=${commit}`,
  };
}

export function refShape(repo: Repository, ref: string): Schemas['git-ref'] {
  const sha = repo.git.refs.get(ref) ?? notFound();
  const { type } = repo.git.read(sha);
  return {
    ref,
    node_id: nodeId('REF', ref),
    url: `${repo.apiUrl}/git/${ref}`,
    object: { type, sha, url: `${repo.apiUrl}/git/${type}s/${sha}` },
  };
}

export function contentShape(repo: Repository, path: string, entry: Leaf) {
  const kind = typeOfEntry(entry);
  const url = `${repo.apiUrl}/contents/${encodeURI(path)}`;
  const [git, html] = [`${repo.apiUrl}/git/${kind}s/${entry.sha}`, `${repo.htmlUrl}/${kind}/HEAD/${encodeURI(path)}`];
  return {
    type: kind === 'tree' ? ('dir' as const) : ('file' as const),
    name: posix.basename(path),
    path,
    sha: entry.sha,
    size: kind === 'blob' ? repo.git.blob(entry.sha).length : 0,
    ...{ url, git_url: git, html_url: html, download_url: null, _links: { self: url, git, html } },
  };
}

/** GitHub breaks base64 into lines. */
export const base64Lines = (content: Buffer) => content.toString('base64').replace(/.{1,60}/g, '$&\n');
