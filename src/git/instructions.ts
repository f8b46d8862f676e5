import { git, gitPaths } from './git.js';

const FILES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'];

/** A commit's instructions to agents, by path. Links and copies, which many repositories keep, are left out. */
export async function readInstructions(repository: string, commit: string): Promise<Map<string, string>> {
  const entries = await gitPaths(repository, ['ls-tree', '-z', commit, '--', ...FILES]);
  const blobs = new Map(
    entries.flatMap((entry) => {
      const [, oid, path] = /^100\d+ blob (\w+)\t(.+)$/.exec(entry) ?? [];
      return oid && path ? [[path, oid] as const] : [];
    }),
  );
  const found = new Map<string, string>();
  for (const path of FILES) {
    const oid = blobs.get(path);
    const text = oid && (await git(repository, ['cat-file', 'blob', oid]));
    if (text && ![...found.values()].includes(text)) found.set(path, text);
  }
  return found;
}
