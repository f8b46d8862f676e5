import { DAY } from '../model/clock.js';
import { Refusal } from '../model/refusal.js';
import type { Runtime } from './environment.js';
import type { Run } from './runs.js';
import type { Blob } from './storage.js';

export interface CacheEntry extends Blob {
  ref: string;
  key: string;
  version: string;
  /** Unset until its upload is finalized. */
  usedAt?: number;
}

type Identity = Pick<CacheEntry, 'key' | 'version'>;

function liveEntries({ repo }: Run, ref: string, version: string): CacheEntry[] {
  const oldest = repo.world.clock.now() - 7 * DAY;
  return repo.caches.filter(
    (entry) => entry.ref === ref && entry.version === version && (entry.usedAt ?? Infinity) > oldest,
  );
}

const ownEntry = (run: Run, { key, version }: Identity) =>
  liveEntries(run, run.ref, version).find((entry) => entry.key === key);

/** Triggers that an outsider can pull, and that run in the default branch's scope. */
function isLowTrust({ event, payload, repo }: Run): boolean {
  const source = payload.workflow_run as { head_repository: { id: number } } | undefined;
  return (
    event === 'issue_comment' || event === 'issues' || (source !== undefined && source.head_repository.id !== repo.id)
  );
}

/** Twirp methods. */
export const cacheService = {
  CreateCacheEntry({ run }: Runtime, { key, version }: Identity) {
    if (isLowTrust(run)) return { ok: false, message: 'cache write denied: token has no writable scopes' };
    if (ownEntry(run, { key, version }))
      throw new Refusal(409, 'cache entry with the same key, version, and scope already exists');
    const entry: CacheEntry = { ref: run.ref, key, version };
    run.repo.caches.push(entry);
    return { ok: true, signed_upload_url: run.repo.world.storage.signedUrl('PUT', entry) };
  },

  FinalizeCacheEntryUpload({ run }: Runtime, request: Identity & { size_bytes: string }) {
    const entry = ownEntry(run, request);
    if (!entry || entry.content?.length !== Number(request.size_bytes)) return { ok: false };
    entry.usedAt = run.repo.world.clock.now();
    return { ok: true, entry_id: String(run.repo.world.nextId()) };
  },

  /** Its own ref first, then a pull request's base, then the default branch. In each, an exact key or the newest prefix. */
  GetCacheEntryDownloadURL(
    { run }: Runtime,
    { key, version, restore_keys: fallbacks = [] }: Identity & { restore_keys?: string[] },
  ) {
    const { world, defaultBranch } = run.repo;
    for (const ref of [run.ref, `refs/heads/${run.baseBranch ?? defaultBranch}`, `refs/heads/${defaultBranch}`]) {
      const entries = liveEntries(run, ref, version).filter((entry) => entry.usedAt !== undefined);
      for (const wanted of [key, ...fallbacks]) {
        const found =
          entries.find((entry) => entry.key === wanted) ?? entries.findLast((entry) => entry.key.startsWith(wanted));
        if (!found) continue;
        found.usedAt = world.clock.now();
        return { ok: true, matched_key: found.key, signed_download_url: world.storage.signedUrl('GET', found) };
      }
    }
    return { ok: false };
  },
};
