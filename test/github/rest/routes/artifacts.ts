import { deleteArtifact, downloadUrl, isExpired, type Artifact } from '../../actions/artifacts.js';
import { findRun } from '../../actions/runs.js';
import { notFound, Refusal } from '../../model/refusal.js';
import type { Repository } from '../../model/repository.js';
import { REPO, route } from '../route.js';
import { artifactShape } from '../shapes/actions.js';

const ARTIFACT = `${REPO}/actions/artifacts/{artifact_id}` as const;

const artifactWithId = (repo: Repository, id: number) =>
  repo.artifacts.find((artifact) => artifact.id === id) ?? notFound();

function list(artifacts: Artifact[], name: string | undefined, page: (items: Artifact[]) => Artifact[]) {
  const found = artifacts.filter((artifact) => !name || artifact.name === name).reverse();
  return { total_count: found.length, artifacts: page(found).map(artifactShape) };
}

export const artifactRoutes = [
  route(`GET ${REPO}/actions/artifacts`, 'actions:read', ({ repo, query, page }) =>
    list(repo.artifacts, query.name, page),
  ),

  route(`GET ${REPO}/actions/runs/{run_id}/artifacts`, 'actions:read', ({ repo, path, query, page }) => {
    const run = findRun(repo, path.run_id);
    return list(
      repo.artifacts.filter((artifact) => artifact.run === run),
      query.name,
      page,
    );
  }),

  route(`GET ${ARTIFACT}`, 'actions:read', ({ repo, path }) => artifactShape(artifactWithId(repo, path.artifact_id))),

  route(`GET ${ARTIFACT}/{archive_format}`, 'actions:read', ({ repo, path, reply }) => {
    const artifact = path.archive_format === 'zip' ? artifactWithId(repo, path.artifact_id) : notFound();
    if (isExpired(artifact)) throw new Refusal(410, 'Artifact has expired');
    reply.status = 302;
    reply.headers.location = downloadUrl(artifact);
  }),

  route(`DELETE ${ARTIFACT}`, 'actions:write', ({ repo, path }) =>
    deleteArtifact(artifactWithId(repo, path.artifact_id)),
  ),
];
