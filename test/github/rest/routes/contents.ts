import { typeOfEntry } from '../../git/formats.js';
import { findEntry, subtree, type Leaf } from '../../git/trees.js';
import type { Credential } from '../../model/accounts.js';
import { nodeId } from '../../model/accounts.js';
import { commitFiles } from '../../model/pushes.js';
import { notFound, Refusal } from '../../model/refusal.js';
import type { Repository } from '../../model/repository.js';
import { REPO, route } from '../route.js';
import { base64Lines, contentShape, gitCommitShape } from '../shapes/git.js';

function writeFile(
  repo: Repository,
  by: Credential,
  path: string,
  content: Buffer | null,
  body: { message: string; branch?: string; sha?: string },
) {
  const { message, branch = repo.defaultBranch, sha } = body;
  const tip = repo.branch(branch) ?? notFound(`Branch ${branch} not found`);
  const existing = findEntry(repo.git, repo.git.commit(tip).tree, path);
  if (!existing && !content) notFound();
  if (path.split('/').some((name) => ['', '.', '..', '.git'].includes(name)))
    throw new Refusal(422, 'path contains a malformed path component');
  if (existing && !sha) throw new Refusal(422, 'Invalid request.\n\n"sha" wasn\'t supplied.');
  if (existing && sha !== existing.sha) throw new Refusal(409, `${path} does not match ${sha}`);
  const commit = repo.git.commit(commitFiles(repo, by, branch, { [path]: content }, { message }));
  const entry = findEntry(repo.git, commit.tree, path);
  return {
    content: entry ? { ...contentShape(repo, path, entry), download_url: undefined } : null,
    commit: gitCommitShape(repo, commit),
  };
}

function listTree(
  repo: Repository,
  tree: string,
  recursive: boolean,
  prefix = '',
): (Leaf & { path: string; type: string; size?: number })[] {
  return repo.git.tree(tree).flatMap(({ name, mode, sha }) => [
    {
      path: prefix + name,
      mode: mode.padStart(6, '0'),
      type: typeOfEntry({ mode }),
      sha,
      ...(typeOfEntry({ mode }) === 'blob' && { size: repo.git.blob(sha).length }),
    },
    ...(recursive && subtree({ mode, sha }) ? listTree(repo, sha, true, `${prefix}${name}/`) : []),
  ]);
}

export const contentRoutes = [
  route(`GET ${REPO}/contents/{path}`, 'contents:read', ({ repo, path: { path }, query: { ref = 'HEAD' } }) => {
    const entry = findEntry(repo.git, repo.commit(ref).tree, path) ?? notFound();
    if (subtree(entry))
      return repo.git
        .tree(entry.sha)
        .map((child) => contentShape(repo, path ? `${path}/${child.name}` : child.name, child));
    const file = contentShape(repo, path, entry);
    // A file over 1 MB comes without its content.
    const inline = typeOfEntry(entry) === 'blob' && file.size <= 2 ** 20;
    return {
      ...file,
      type: 'file' as const,
      encoding: inline ? 'base64' : 'none',
      content: inline ? base64Lines(repo.git.blob(entry.sha)) : '',
    };
  }),

  route(`PUT ${REPO}/contents/{path}`, 'contents:write', ({ repo, by, path, body, reply }) => {
    reply.status = body.sha ? 200 : 201;
    return writeFile(repo, by, path.path, Buffer.from(body.content, 'base64'), body);
  }),

  route(`DELETE ${REPO}/contents/{path}`, 'contents:write', ({ repo, by, path, body }) =>
    writeFile(repo, by, path.path, null, body),
  ),

  route(`GET ${REPO}/git/trees/{tree_sha}`, 'contents:read', ({ repo, path, query }) => {
    const sha = repo.git.typeOf(path.tree_sha) === 'tree' ? path.tree_sha : repo.commit(path.tree_sha).tree;
    return {
      sha,
      url: `${repo.apiUrl}/git/trees/${sha}`,
      truncated: false,
      tree: listTree(repo, sha, query.recursive !== undefined),
    };
  }),

  route(`GET ${REPO}/git/blobs/{file_sha}`, 'contents:read', ({ repo, path: { file_sha: sha } }) => {
    const content = repo.git.typeOf(sha) === 'blob' ? repo.git.blob(sha) : notFound();
    return {
      sha,
      node_id: nodeId('B', sha),
      url: `${repo.apiUrl}/git/blobs/${sha}`,
      size: content.length,
      encoding: 'base64',
      content: base64Lines(content),
    };
  }),
];
