import { git, gitPaths } from './git.js';

const CONVENTIONAL = /^(feat|fix|docs|style|refactor|perf|test|build|chore|ci|revert)(\([^)]*\))?!?: /;
const TEMPLATE = /^100\d+ blob (\w+)\t(?:\.github\/|docs\/)?pull_request_template(?:\.md|\.txt)?$/i;
const FRAGMENT_FOLDERS = ['.agentic/releases', '.changeset'] as const;

export type FragmentFolder = (typeof FRAGMENT_FOLDERS)[number];

/** Whether at least half of the latest commits are Conventional Commits. */
export async function isConventional(repository: string, commit: string): Promise<boolean> {
  const subjects = (await git(repository, ['log', '--no-merges', '-30', '--format=%s', commit, '--'])).split('\n');
  return 2 * subjects.filter((subject) => CONVENTIONAL.test(subject)).length >= subjects.length;
}

/** GitHub looks in `.github/`, the root and `docs/`, in any letter case. */
export async function readPullTemplate(repository: string, commit: string): Promise<string | undefined> {
  const entries = await gitPaths(repository, ['ls-tree', '-z', commit, '--', '.', '.github/', 'docs/']);
  const [blob] = entries.flatMap((entry) => TEMPLATE.exec(entry)?.[1] ?? []);
  return blob && git(repository, ['cat-file', 'blob', blob]);
}

/** Where a commit keeps its release fragments. A folder of unreleased ones may be empty, and so not in git at all. */
export async function fragmentFolders(repository: string, commit: string): Promise<FragmentFolder[]> {
  const found = await gitPaths(repository, ['ls-tree', '-z', '-d', '--name-only', commit, '--', ...FRAGMENT_FOLDERS]);
  return FRAGMENT_FOLDERS.filter((folder) => found.includes(folder));
}
