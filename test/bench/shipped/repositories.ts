import { createHash } from 'node:crypto';
import { LocalGitHub } from '../../github/index.js';
import { fileEpic } from '../../scenarios/epics.js';
import { projectWith } from './project.js';

export const SIZES = {
  small: { files: 50, commits: 10, branches: 4, issues: 20, features: 1, traces: 4 },
  large: { files: 10_000, commits: 1000, branches: 1000, issues: 2000, features: 50, traces: 10 },
};

const GOALS = '# Goals\n\n## Mission\n\nSell good things.\n\n## Current state\n\nThe shop is open.\n';
const range = (length: number) => Array.from({ length }, (_, index) => index);

/** Text that does not compress or delta well, so that history has a weight. */
const noise = (seed: string, bytes: number) =>
  createHash('shake256', { outputLength: bytes / 2 })
    .update(seed)
    .digest('hex');

/** A repository with history, a release, merged and idle branches, old issues and an Epic that is not yet approved. */
export async function repositoryOf(size: (typeof SIZES)['small'], notes: string): Promise<LocalGitHub> {
  const pathOf = (file: number) => `lib/${file % 20}/${file % 400}/${file}.js`;
  const sources = range(size.files).map((file) => [pathOf(file), `// ${noise(`file ${file}`, 1000)}\n`]);
  const github = await LocalGitHub.start({
    files: {
      ...Object.fromEntries(sources),
      ...projectWith(notes, { risk_tolerance: 'high' }),
      'docs/wiki/Goals.md': GOALS,
    },
  });
  const { writer } = github;
  const point = (ref: string, sha: string) => writer.rest('POST /repos/{owner}/{repo}/git/refs', { ref, sha });

  const commits = range(size.commits).map((n) => writer.commit('main', { 'data.txt': noise(`commit ${n}`, 10_000) }));
  point('refs/tags/v1.0.0', commits[Math.floor(size.commits * 0.9) - 1]!);
  for (const n of range(size.branches)) {
    if (n % 2) writer.commit(`idle/${n}`, { [`idle-${n}.txt`]: 'Unmerged.\n' });
    else point(`refs/heads/old/${n}`, commits[n % commits.length]!);
  }

  const first = 2 + size.features;
  const tracesOf = (feature: number) => range(size.traces).map((n) => first + feature * size.traces + n);
  fileEpic(
    writer,
    range(size.features).map((feature) => ({ number: 2 + feature, traces: tracesOf(feature) })),
  );
  for (const n of range(size.issues)) {
    const { number } = writer.createIssue({
      title: `Report ${n}`,
      body: 'It is slow.',
      labels: [n % 4 ? 'Bug' : 'Question'],
    });
    if (n % 2) writer.updateIssue(number, { state: 'closed' });
  }
  return github;
}
