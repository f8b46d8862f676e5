import { isAncestor } from '../../git/history.js';
import { updateRefs } from '../../model/pushes.js';
import { notFound, Refusal } from '../../model/refusal.js';
import type { Repository } from '../../model/repository.js';
import { classicRule, rulesFor } from '../../model/rules.js';
import { REPO, route } from '../route.js';
import { commitShape, refShape } from '../shapes/git.js';

const isProtected = (repo: Repository, branch: string) => rulesFor(repo, branch).length > 0;

function existingRef(repo: Repository, name: string) {
  const ref = `refs/${name}`;
  const before = repo.git.refs.get(ref);
  if (!before) throw new Refusal(422, 'Reference does not exist');
  return { ref, before };
}

export const refRoutes = [
  route(`GET ${REPO}/branches`, 'contents:read', ({ repo, query: { protected: wanted }, page }) => {
    const branches = repo.branches().filter(([name]) => wanted === undefined || isProtected(repo, name) === wanted);
    return page(branches).map(([name, sha]) => ({
      name,
      commit: { sha, url: `${repo.apiUrl}/commits/${sha}` },
      protected: isProtected(repo, name),
    }));
  }),

  route(`GET ${REPO}/branches/{branch}`, 'contents:read', ({ repo, path: { branch } }) => {
    const sha = repo.branch(branch) ?? notFound('Branch not found');
    const rule = classicRule(repo, branch);
    const contexts = rule?.requiredChecks ?? [];
    const self = `${repo.apiUrl}/branches/${branch}`;
    const checks = contexts.map((context) => ({ context, app_id: null }));
    return {
      name: branch,
      commit: commitShape(repo, repo.git.commit(sha)),
      protected: isProtected(repo, branch),
      protection: {
        enabled: rule !== undefined,
        required_status_checks: { enforcement_level: contexts.length > 0 ? 'everyone' : 'off', contexts, checks },
      },
      protection_url: `${self}/protection`,
      _links: { self, html: `${repo.htmlUrl}/tree/${branch}` },
    };
  }),

  route(`GET ${REPO}/git/ref/{ref}`, 'contents:read', ({ repo, path }) => refShape(repo, `refs/${path.ref}`)),

  route(`GET ${REPO}/git/matching-refs/{ref}`, 'contents:read', ({ repo, path }) =>
    repo.refsUnder(`refs/${path.ref}`).map(([rest]) => refShape(repo, `refs/${path.ref}${rest}`)),
  ),

  route(`POST ${REPO}/git/refs`, 'contents:write', ({ repo, by, body: { ref, sha } }) => {
    if (repo.git.refs.has(ref)) throw new Refusal(422, 'Reference already exists');
    updateRefs(repo, by, [{ ref, after: sha }]);
    return refShape(repo, ref);
  }),

  route(`PATCH ${REPO}/git/refs/{ref}`, 'contents:write', ({ repo, by, path, body: { sha, force } }) => {
    const { ref, before } = existingRef(repo, path.ref);
    if (!force && repo.git.typeOf(sha) === 'commit' && !isAncestor(repo.git, before, sha))
      throw new Refusal(422, 'Update is not a fast forward');
    updateRefs(repo, by, [{ ref, before, after: sha }]);
    return refShape(repo, ref);
  }),

  route(`DELETE ${REPO}/git/refs/{ref}`, 'contents:write', ({ repo, by, path }) =>
    updateRefs(repo, by, [existingRef(repo, path.ref)]),
  ),
];
