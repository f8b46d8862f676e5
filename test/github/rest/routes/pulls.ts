import { demandEdit } from '../../model/access.js';
import { editItem } from '../../model/issues.js';
import { askMergeState } from '../../model/mergeability.js';
import { mergeIntoBranch, mergePull } from '../../model/merging.js';
import { changeBase, openPull, pullCommits, pullFiles, setPullState } from '../../model/pulls.js';
import { notFound, NotModelled, Refusal } from '../../model/refusal.js';
import { addReview } from '../../model/reviews.js';
import { ordered } from '../paging.js';
import { REPO, route } from '../route.js';
import { commitShape, fileShape } from '../shapes/git.js';
import { listedPullShape, pullShape, reviewShape } from '../shapes/pulls.js';

const PULL = `${REPO}/pulls/{pull_number}` as const;

export const pullRoutes = [
  route(`GET ${REPO}/pulls`, 'pull-requests:read', ({ repo, query, page }) => {
    const { state = 'open', head, base, sort = 'created', direction = sort === 'created' ? 'desc' : 'asc' } = query;
    if (sort === 'long-running') throw new NotModelled('sorting by long-running');
    // A `head` with no `owner:` in it filters nothing.
    const pulls = repo
      .pulls()
      .filter(
        (pull) =>
          (state === 'all' || pull.state === state) &&
          (!base || pull.baseRef === base) &&
          (!head?.includes(':') || head === `${pull.headRepo.owner.login}:${pull.headRef}`),
      );
    return page(ordered(pulls, sort === 'popularity' ? 'comments' : sort, direction)).map(listedPullShape);
  }),

  route(
    `POST ${REPO}/pulls`,
    'metadata:read',
    ({ repo, by, body: { title = '', body = '', head, base, draft = false, issue } }) => {
      if (issue) throw new NotModelled('turning an issue into a pull request');
      return pullShape(openPull(repo, by, { title, body, head, base, draft }));
    },
  ),

  route(`GET ${PULL}`, 'pull-requests:read', ({ repo, path }) => {
    const pull = repo.pull(path.pull_number);
    return pullShape(pull, askMergeState(pull));
  }),

  route(`PATCH ${PULL}`, 'metadata:read', ({ repo, by, path, body }) => {
    const pull = repo.pull(path.pull_number);
    demandEdit(by, repo, 'pull-requests', pull.author);
    if (body.base !== undefined) changeBase(pull, by, body.base);
    editItem(pull, by, body);
    if (body.state) setPullState(pull, by, body.state);
    return pullShape(pull);
  }),

  route(`GET ${PULL}/files`, 'pull-requests:read', ({ repo, path, page }) => {
    const pull = repo.pull(path.pull_number);
    return page(pullFiles(pull).slice(0, 3000)).map((file) => fileShape(repo, pull.headSha, file));
  }),

  route(`GET ${PULL}/commits`, 'pull-requests:read', ({ repo, path, page }) =>
    page(pullCommits(repo.pull(path.pull_number)).slice(0, 250)).map((commit) => commitShape(repo, commit)),
  ),

  route(`GET ${PULL}/merge`, 'pull-requests:read', ({ repo, path }) => {
    if (!repo.pull(path.pull_number).merge) notFound();
  }),

  route(`PUT ${PULL}/merge`, 'contents:write', ({ repo, by, path, body }) => {
    const { merge_method: method = 'merge', sha: expectedHead, commit_title: title, commit_message: message } = body;
    const sha = mergePull(repo.pull(path.pull_number), by, { method, expectedHead, title, message });
    return { sha, merged: true, message: 'Pull Request successfully merged' };
  }),

  route(`PUT ${PULL}/update-branch`, 'pull-requests:write', ({ repo, by, path, body }) => {
    const { headRepo, headRef, headSha, baseRef, baseSha } = repo.pull(path.pull_number);
    if ((body.expected_head_sha ?? headSha) !== headSha)
      throw new Refusal(422, "expected head sha didn't match current head ref.");
    try {
      const merged = mergeIntoBranch(headRepo, by, headRef, baseSha, `Merge branch '${baseRef}' into ${headRef}`);
      if (!merged) throw new Refusal(422, 'There are no new commits on the base branch.');
    } catch (error) {
      throw error instanceof Refusal && error.status === 409
        ? new Refusal(422, 'merge conflict between base and head')
        : error;
    }
    return { message: 'Updating pull request branch.', url: `${repo.htmlUrl}/pull/${path.pull_number}` };
  }),

  route(`GET ${PULL}/reviews`, 'pull-requests:read', ({ repo, path, page }) =>
    page(repo.pull(path.pull_number).reviews).map(reviewShape),
  ),

  route(`POST ${PULL}/reviews`, 'metadata:read', ({ repo, by, path, body }) => {
    if (!body.event) throw new NotModelled('pending reviews');
    return reviewShape(
      addReview(repo.pull(path.pull_number), by, body.event, body.body ?? '', body.commit_id, body.comments),
    );
  }),
];
