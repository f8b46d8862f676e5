import type { TrackedFile } from '../core/audits/binaries.js';
import type { TreeEntry } from '../core/audits/listing.js';
import type { GitHub } from './client.js';
import { readEach } from './connections.js';

/** One request. Undefined past 100,000 entries or 7 MB, where GitHub stops. */
export async function readTree(github: GitHub, tree: string): Promise<TreeEntry[] | undefined> {
  const { data } = await github.rest.git.getTree({ ...github.here, tree_sha: tree, recursive: '1' });
  return data.truncated ? undefined : data.tree;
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
