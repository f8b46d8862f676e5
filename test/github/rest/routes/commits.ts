import { diffCommits, diffSinceMergeBase } from '../../git/diff.js';
import { compare, mergeBases, walk } from '../../git/history.js';
import { findEntry } from '../../git/trees.js';
import { mergeIntoBranch, webFlow } from '../../model/merging.js';
import { pullCommits } from '../../model/pulls.js';
import { signatureOf } from '../../model/pushes.js';
import { notFound, NotModelled, Refusal } from '../../model/refusal.js';
import { REPO, route } from '../route.js';
import { commitShape, fileShape, gitCommitShape } from '../shapes/git.js';
import { listedPullShape } from '../shapes/pulls.js';

export const commitRoutes = [
  route(`GET ${REPO}/commits`, 'contents:read', ({ repo, query: { sha = 'HEAD', path = '' }, page }) => {
    const entryAt = (commit: string | undefined) =>
      commit && findEntry(repo.git, repo.git.commit(commit).tree, path)?.sha;
    const commits = walk(repo.git, repo.commit(sha).sha)
      .reverse()
      .filter(
        ({ sha, parents }) => !path || [parents[0], ...parents].every((parent) => entryAt(parent) !== entryAt(sha)),
      );
    return page(commits).map((commit) => commitShape(repo, commit));
  }),

  route(`GET ${REPO}/commits/{ref}`, 'contents:read', ({ repo, path }) => {
    const commit = repo.findCommit(path.ref);
    if (!commit) throw new Refusal(422, `No commit found for SHA: ${path.ref}`);
    const files = diffCommits(repo.git, commit.parents[0], commit.sha).slice(0, 300);
    return { ...commitShape(repo, commit), files: files.map((file) => fileShape(repo, commit.sha, file)) };
  }),

  route(`GET ${REPO}/commits/{commit_sha}/pulls`, 'pull-requests:read', ({ repo, path, page }) => {
    const commit = repo.commit(path.commit_sha);
    const live = repo.pulls().filter((pull) => pull.merge ?? pull.state === 'open');
    return page(live.filter((pull) => pull.merge?.sha === commit.sha || pullCommits(pull).includes(commit))).map(
      listedPullShape,
    );
  }),

  route(`GET ${REPO}/git/commits/{commit_sha}`, 'contents:read', ({ repo, path }) =>
    repo.git.typeOf(path.commit_sha) === 'commit' ? gitCommitShape(repo, repo.git.commit(path.commit_sha)) : notFound(),
  ),

  // GitHub signs what a bot commits in its own name, and nothing for a person's token.
  route(`POST ${REPO}/git/commits`, 'contents:write', ({ repo, by, body }) => {
    const { tree, parents = [], message } = body;
    if (body.author ?? body.committer ?? body.signature) throw new NotModelled('a commit in another name');
    if (repo.git.typeOf(tree) !== 'tree') throw new Refusal(422, 'Tree SHA does not exist');
    if (parents.some((parent) => repo.git.typeOf(parent) !== 'commit'))
      throw new Refusal(422, 'Parent SHA does not exist or is not a commit object');
    const author = signatureOf(repo, by.account);
    const committer = by.kind === 'user' ? author : webFlow(repo);
    const sha = repo.git.writeCommit({ tree, parents, message, author, committer });
    if (by.kind !== 'user') repo.signed.add(sha);
    return gitCommitShape(repo, repo.git.commit(sha));
  }),

  route(`GET ${REPO}/compare/{basehead}`, 'contents:read', ({ repo, path, query, page }) => {
    const [base, head] = path.basehead
      .split('...')
      .map((side) => repo.findCommit(side.replace(`${repo.owner.login}:`, '')));
    if (!base || !head) notFound();
    const mergeBase =
      mergeBases(repo.git, base.sha, head.sha)[0] ??
      notFound(`No common ancestor between ${path.basehead.replace('...', ' and ')}.`);
    const { ahead, behind, status } = compare(repo.git, base.sha, head.sha);
    const html = `${repo.htmlUrl}/compare/${path.basehead}`;
    return {
      status,
      ahead_by: ahead.length,
      behind_by: behind.length,
      total_commits: ahead.length,
      base_commit: commitShape(repo, base),
      merge_base_commit: commitShape(repo, repo.git.commit(mergeBase)),
      commits: ((query.page ?? query.per_page) ? page(ahead) : ahead.slice(-250)).map((commit) =>
        commitShape(repo, commit),
      ),
      files: diffSinceMergeBase(repo.git, base.sha, head.sha)
        .slice(0, 300)
        .map((file) => fileShape(repo, head.sha, file)),
      url: `${repo.apiUrl}/compare/${path.basehead}`,
      ...{ html_url: html, permalink_url: html, diff_url: `${html}.diff`, patch_url: `${html}.patch` },
    };
  }),

  route(`POST ${REPO}/merges`, 'contents:write', ({ repo, by, body: { base, head, commit_message: message } }) => {
    if (!repo.branch(base)) notFound('Base does not exist');
    const { sha } = repo.findCommit(head) ?? notFound('Head does not exist');
    const merged = mergeIntoBranch(repo, by, base, sha, message ?? `Merge ${head} into ${base}`);
    return merged ? commitShape(repo, repo.git.commit(merged)) : undefined;
  }),
];
