import type { TrackedFile } from '../core/audits/binaries.js';
import type { Exists } from '../core/goals/cited.js';
import type { Branch } from '../core/stack/branches.js';
import type { Mirror } from '../git/mirror.js';
import type { GitHub } from './client.js';
import { readEach } from './connections.js';

export interface Listing {
  files: TrackedFile[];
  /** Anything beneath a submodule or a link is taken to exist. */
  exists: Exists;
}

interface TreeEntry {
  path: string;
  mode: string;
  sha: string;
  size?: number;
}

async function listWithGit(mirror: Mirror, commit: string): Promise<TreeEntry[]> {
  await mirror.fetch(commit);
  const listing = await mirror.git(['ls-tree', '-r', '-t', '-l', '-z', commit]);
  return [...listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]+)\0/g)].map(
    ([, mode = '', sha = '', size, path = '']) => ({
      path,
      mode,
      sha,
      size: Number(size) || 0,
    }),
  );
}

/** One request. GitHub stops at 100,000 entries or 7 MB, and git lists a larger tree. */
export async function readListing(github: GitHub, mirror: Mirror, { oid, tree }: Branch): Promise<Listing> {
  const { data } = await github.rest.git.getTree({ ...github.here, tree_sha: tree, recursive: '1' });
  const entries: TreeEntry[] = data.truncated ? await listWithGit(mirror, oid) : data.tree;
  const paths = new Set(entries.map(({ path }) => path));
  const opaque = entries.filter(({ mode }) => mode === '160000' || mode === '120000');
  return {
    files: entries
      .filter(({ mode }) => mode.startsWith('100'))
      .map(({ path, mode, sha, size = 0 }) => ({ path, oid: sha, size, executable: mode === '100755' })),
    exists: (path) => paths.has(path) || opaque.some((above) => path.startsWith(`${above.path}/`)),
  };
}

/** Each file's text at a commit: null if it is absent, undefined if it is not text or is past 500 KB. */
export async function readTexts(
  github: GitHub,
  commit: string,
  paths: readonly string[],
): Promise<(string | null | undefined)[]> {
  const blobs = await readEach<string, { text?: string | null; isTruncated?: boolean } | null>(
    github,
    paths,
    50,
    (path, variable) => `object(expression: ${variable(`${commit}:${path}`)}) { ... on Blob { text isTruncated } }`,
  );
  return blobs.map((blob) => blob && (blob.isTruncated ? undefined : (blob.text ?? undefined)));
}

/** The ids of those files that are not text. */
export async function readBinary(github: GitHub, commit: string, files: readonly TrackedFile[]): Promise<Set<string>> {
  const blobs = await readEach<TrackedFile, { isBinary?: boolean | null } | null>(
    github,
    files,
    100,
    ({ path }, variable) => `object(expression: ${variable(`${commit}:${path}`)}) { ... on Blob { isBinary } }`,
  );
  return new Set(files.filter((_, index) => blobs[index]?.isBinary).map(({ oid }) => oid));
}
