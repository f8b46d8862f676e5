import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { commitTree, treeOf } from '../../src/git/commits.js';
import { Mirror } from '../../src/git/mirror.js';
import { LocalGitHub } from '../github/index.js';

it("pushes a job's commit without old history, and fetches that once it is asked for", async () => {
  const github = await LocalGitHub.start();
  const folder = mkdtempSync(join(tmpdir(), 'plate-mirror-'));
  onTestFinished(() => (rmSync(folder, { recursive: true }), github.stop()));
  const commits = Array.from({ length: 120 }, (_, index) => github.writer.commit('main', { 'a.txt': `${index}\n` }));
  const [old, head] = [commits[59]!, commits[119]!];
  const mirror = new Mirror(folder, github.cloneUrl, async () => github.tokens.app, 'shallow');
  const depthOf = async (commit: string) => Number(await mirror.git(['rev-list', '--count', commit]));

  await mirror.fetchLatest(head);
  const commit = await commitTree(mirror, await treeOf(mirror, head), head, 'More\n', '2031-03-03T09:00:00Z');
  await mirror.push({ ref: 'refs/heads/more', commit, expected: null });
  expect([github.writer.sha('more'), await depthOf(commit)]).toEqual([commit, 51]);

  await mirror.fetch(head);
  expect(await depthOf(commit)).toBe(122);
  await mirror.fetchLatest(old);
  expect(await depthOf(commit)).toBe(122);
});
