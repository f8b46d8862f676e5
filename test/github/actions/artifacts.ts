import { createHash } from 'node:crypto';
import { DAY, MINUTE, timestamp } from '../model/clock.js';
import { notFound, Refusal } from '../model/refusal.js';
import type { Runtime } from './environment.js';
import type { Run } from './runs.js';
import type { Blob } from './storage.js';

export interface Artifact {
  id: number;
  run: Run;
  name: string;
  content: Buffer;
  contentType: string;
  digest: string;
  createdAt: number;
  expiresAt: number;
}

/** An artifact between CreateArtifact and FinalizeArtifact. */
export type Upload = Blob & { expiresAt?: number };

export const isExpired = ({ run, expiresAt }: Artifact) => expiresAt <= run.repo.world.clock.now();

export const downloadUrl = (artifact: Artifact) => artifact.run.repo.world.storage.signedUrl('GET', artifact, MINUTE);

const artifactsOf = (run: Run) => run.repo.artifacts.filter((artifact) => artifact.run === run);

const named = (run: Run, name: string) => artifactsOf(run).find((artifact) => artifact.name === name);

function checkUnused(run: Run, name: string): void {
  if (named(run, name)) throw new Refusal(409, 'an artifact with this name already exists on the workflow run');
}

export function storeArtifact(run: Run, upload: Upload & { name: string; content: Buffer }): Artifact {
  const { name, content, contentType = 'application/zip', expiresAt = Infinity } = upload;
  checkUnused(run, name);
  const { world } = run.repo;
  const createdAt = world.clock.now();
  const digest = `sha256:${createHash('sha256').update(content).digest('hex')}`;
  const artifact = {
    id: world.nextId(),
    run,
    name,
    content,
    contentType,
    digest,
    createdAt,
    expiresAt: Math.min(expiresAt, createdAt + 90 * DAY),
  };
  run.repo.artifacts.push(artifact);
  return artifact;
}

export function deleteArtifact(artifact: Artifact): void {
  const { artifacts } = artifact.run.repo;
  artifacts.splice(artifacts.indexOf(artifact), 1);
}

export const deleteArtifactsOf = (run: Run) => artifactsOf(run).forEach(deleteArtifact);

/** Twirp methods. Each reaches only the caller's own run. */
export const artifactService = {
  CreateArtifact({ run }: Runtime, request: { name: string; expires_at?: string }) {
    checkUnused(run, request.name);
    const { clock, storage, uploads } = run.repo.world;
    // The client counts its retention from real time.
    const upload: Upload = {
      expiresAt: request.expires_at ? Date.parse(request.expires_at) + clock.offset : undefined,
    };
    uploads.set(`${run.id} ${request.name}`, upload);
    return { ok: true, signed_upload_url: storage.signedUrl('PUT', upload) };
  },

  FinalizeArtifact({ run }: Runtime, { name, size }: { name: string; size: string }) {
    const { content, ...upload } = run.repo.world.uploads.get(`${run.id} ${name}`) ?? {};
    if (!content) notFound('artifact not found');
    if (content.length !== Number(size)) throw new Refusal(400, 'the size does not match what was uploaded');
    return { ok: true, artifact_id: String(storeArtifact(run, { ...upload, name, content }).id) };
  },

  ListArtifacts(
    { run, job }: Runtime,
    { name_filter: name, id_filter: id }: { name_filter?: string; id_filter?: string },
  ) {
    const found = artifactsOf(run).filter(
      (artifact) => (!name || artifact.name === name) && (!id || artifact.id === Number(id)),
    );
    return {
      artifacts: found.map((artifact) => ({
        workflow_run_backend_id: String(run.id),
        workflow_job_run_backend_id: String(job?.check.id ?? 0),
        database_id: String(artifact.id),
        name: artifact.name,
        size: String(artifact.content.length),
        digest: artifact.digest,
        created_at: timestamp(artifact.createdAt),
      })),
    };
  },

  GetSignedArtifactURL({ run }: Runtime, { name }: { name: string }) {
    return { signed_url: downloadUrl(named(run, name) ?? notFound('artifact not found')) };
  },

  DeleteArtifact({ run }: Runtime, { name }: { name: string }) {
    const artifact = named(run, name) ?? notFound('artifact not found');
    deleteArtifact(artifact);
    return { ok: true, artifact_id: String(artifact.id) };
  },
};
