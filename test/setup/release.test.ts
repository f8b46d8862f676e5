import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { jobAt, ROOT } from '../workflows/files.js';

function project() {
  const folder = mkdtempSync(join(tmpdir(), 'plate-release-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const cwd = join(folder, 'clone');
  const options = { cwd, env: { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull }, encoding: 'utf8' } as const;
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
      ...options,
      stdio: 'pipe',
    }).trim();
  mkdirSync(join(cwd, 'dist'), { recursive: true });
  git('init', '--bare', '-b', 'main', '../origin.git');
  git('init', '-b', 'main');
  git('remote', 'add', 'origin', '../origin.git');
  writeFileSync(join(cwd, 'dist/index.js'), '');
  return {
    git,
    commit(version: string, branch = 'main'): string {
      writeFileSync(join(cwd, 'package.json'), JSON.stringify({ version }));
      git('add', '.');
      git('commit', '--allow-empty', '-m', version);
      git('push', 'origin', `HEAD:refs/heads/${branch}`);
      return git('rev-parse', 'HEAD');
    },
    release(version: string): string {
      const { status, stderr } = spawnSync(join(ROOT, 'scripts/release.sh'), [version], options);
      return status === 0 ? 'ok' : stderr;
    },
    /** An annotated tag would show its own id, and a second entry. */
    tags: () =>
      Object.fromEntries(
        [...git('ls-remote', '--tags', 'origin').matchAll(/(\w+)\trefs\/tags\/(.+)/g)].map(([, id, name]) => [
          name,
          id,
        ]),
      ),
  };
}

it('tags each version lightly, and moves the major tag only forwards', () => {
  const { git, commit, release, tags } = project();
  const first = commit('1.9.0');
  git('tag', '-a', '-m', 'by hand', 'v1');
  git('push', 'origin', 'v1');
  expect([release('1.9.0'), release('v1.9.0')]).toEqual(['ok', 'ok']);
  expect(tags()).toEqual({ v1: first, 'v1.9.0': first });
  const [newest, patch, candidate, second] = ['1.10.0', '1.9.1', '1.11.0-rc.1', '2.0.0'].map((version) => {
    const id = commit(version);
    expect(release(version)).toBe('ok');
    return id;
  });
  expect(tags()).toMatchObject({ v1: newest, 'v1.9.1': patch, 'v1.11.0-rc.1': candidate, v2: second });
});

it('refuses a wrong version, a released one and an unmerged commit', () => {
  const { commit, release, tags } = project();
  const first = commit('1.0.0');
  expect(release('one')).toMatch(/not a version/);
  expect(release('1.0.1')).toMatch(/package\.json says 1\.0\.0/);
  release('1.0.0');
  commit('1.0.0');
  expect(release('1.0.0')).toMatch(/never moved/);
  commit('1.1.0', 'topic');
  expect(release('1.1.0')).toMatch(/not on the default branch/);
  expect(tags()).toEqual({ v1: first, 'v1.0.0': first });
});

it('tags only after dist/ is checked', () => {
  const path = '.github/workflows/release.yml';
  expect(jobAt(path, 'tag').needs).toBe('check');
  expect(jobAt(path, 'check').steps?.at(-1)?.run).toContain('check:dist');
});
