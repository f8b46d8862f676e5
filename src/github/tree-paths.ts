import type { GitHub } from './client.js';

/** Every file and folder of a git tree, and apart from them its submodules and links. Absent if GitHub cannot list all. */
export async function readTreePaths(
  github: GitHub,
  tree: string,
): Promise<{ paths: string[]; opaque: string[] } | undefined> {
  const { data } = await github.rest.git.getTree({ ...github.here, tree_sha: tree, recursive: '1' });
  if (data.truncated) return undefined;
  const opaque = data.tree.filter(({ mode }) => mode === '160000' || mode === '120000');
  return { paths: data.tree.map(({ path }) => path), opaque: opaque.map(({ path }) => path) };
}
