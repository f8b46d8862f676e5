import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { readText } from '../../src/git/edits.js';
import { Mirror } from '../../src/git/mirror.js';
import { changesSince, lastRelease } from '../../src/git/releases.js';
import { LocalGitHub } from '../github/index.js';

it("reads a private repository's releases and one file, and fetches no other file", async () => {
  const github = await LocalGitHub.start({ private: true });
  const folder = mkdtempSync(join(tmpdir(), 'plate-sparse-'));
  onTestFinished(async () => {
    rmSync(folder, { recursive: true });
    await github.stop();
  });
  const { writer } = github;
  const sha = writer.commit('main', { 'lib/a.txt': 'first' });
  writer.rest('POST /repos/{owner}/{repo}/git/refs', { ref: 'refs/tags/v1.0.0', sha });
  const head = writer.commit('main', { 'lib/a.txt': 'second', 'lib/b.txt': 'wanted' });
  const mirror = new Mirror(join(folder, 'mirror'), github.cloneUrl, async () => github.tokens.app);

  const release = await lastRelease(mirror, head);
  expect(await changesSince(mirror, release!, head)).toMatchObject({ commits: 1, paths: ['lib/a.txt', 'lib/b.txt'] });
  expect(await readText(mirror.sparse, head, 'lib/b.txt')).toBe('wanted');

  const stored = (copy: Mirror) => copy.git(['cat-file', '--batch-all-objects', '--batch-check=%(objecttype)']);
  expect([await stored(mirror), (await stored(mirror.sparse)).match(/blob/g)]).toEqual(['', ['blob']]);
  expect(readFileSync(join(await mirror.sparse.open(), 'config'), 'utf8')).not.toContain(github.serverUrl);
});
