import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { holds } from './expressions.js';
import { jobAt, TEMPLATE, textOf, WORKFLOWS } from './files.js';

const FIX = 'workflows-templates/fix-until-green.yml';

describe('the templates', () => {
  it.each(WORKFLOWS.filter((path) => path.startsWith('workflows-templates/')))('%s has its properties', (path) => {
    expect(JSON.parse(textOf(path.replace(/yml$/, 'properties.json')))).toMatchObject({
      name: expect.stringMatching(/^PLATE /),
      description: expect.stringMatching(/\.$/),
    });
  });

  it('keep the full one within 40 lines, and this repository runs it unchanged', () => {
    expect(textOf(TEMPLATE).trimEnd().split('\n').length).toBeLessThanOrEqual(40);
    expect(textOf('.github/workflows/plate.yml')).toBe(textOf(TEMPLATE));
  });

  it('turn Epics off for procedures only', () => {
    expect(jobAt('workflows-templates/procedures.yml', 'procedures').with).toMatchObject({ 'build-epics': false });
  });
});

describe('fix until green', () => {
  const failed = {
    conclusion: 'failure',
    event: 'pull_request',
    run_attempt: 1,
    head_repository: { full_name: 'acme/shop' },
    head_branch: 'topic',
    actor: { type: 'User' },
    head_commit: { message: 'Add tabs' },
  };
  const starts = (run: object) => {
    const event = { workflow_run: { ...failed, ...run }, repository: { default_branch: 'main' } };
    return holds(jobAt(FIX, 'hold').if, { github: { repository: 'acme/shop', event } });
  };

  it.each([
    [{}, true],
    [{ conclusion: 'success' }, false],
    [{ event: 'push' }, false],
    [{ run_attempt: 2 }, false],
    [{ head_repository: { full_name: 'stranger/shop' } }, false],
    [{ head_branch: 'main' }, false],
    [{ actor: { type: 'Bot' } }, false],
  ])('after a run with %j starts: %s', (run, expected) => {
    expect(starts(run)).toBe(expected);
  });

  it.each([
    [{ changed: ['a.js'], warnings: [] }, true],
    [{ changed: [], warnings: [] }, false],
    [{ changed: ['a.test.js'], warnings: ['A test was skipped.'] }, false],
  ])('hands on the patch of %j: %s', (report, expected) => {
    const upload = jobAt(FIX, 'fix').steps?.at(-1) as { if?: string };
    expect(holds(upload.if, { steps: { agent: { outputs: { report: JSON.stringify(report) } } } })).toBe(expected);
  });

  it.each([
    ['[]', false],
    ['[{"name":"iterate-0-a","order":"b"}]', true],
  ])('starts the agent when the hold job gives %s: %s', (matrix, expected) => {
    expect(holds(jobAt(FIX, 'fix').if, { needs: { hold: { outputs: { matrix } } } })).toBe(expected);
  });

  /** Runs the push job's script on a patch that adds one file. */
  function push(path: string, moved = false) {
    const folder = mkdtempSync(join(tmpdir(), 'plate-fix-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const cwd = join(folder, 'clone');
    const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, RUNNER_TEMP: folder, BRANCH: 'topic' };
    const git = (...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
        cwd,
        env,
        encoding: 'utf8',
        stdio: 'pipe',
      });
    for (const made of [dirname(join(cwd, path)), join(folder, 'fix')]) mkdirSync(made, { recursive: true });
    git('init', '--bare', '../origin.git');
    git('init');
    git('remote', 'add', 'origin', '../origin.git');
    git('commit', '--allow-empty', '-m', 'Add tabs');
    if (moved) git('commit', '--allow-empty', '-m', 'Add more');
    git('push', 'origin', 'HEAD:refs/heads/topic');
    if (moved) git('reset', 'HEAD~');
    writeFileSync(join(cwd, path), 'fixed\n');
    git('add', '.');
    writeFileSync(join(folder, 'fix/change.patch'), git('diff', '--cached'));
    git('reset', '--hard');
    const { status } = spawnSync('bash', ['-ec', jobAt(FIX, 'push').steps?.at(-1)?.run ?? 'false'], { cwd, env });
    return { status, message: git('-C', '../origin.git', 'log', '-1', '--format=%B', 'topic').trim() };
  }

  it('pushes one commit, which does not start it again', () => {
    const { status, message } = push('src/a.js');
    expect([status, starts({ head_commit: { message } })]).toEqual([0, false]);
  });

  it('pushes no workflow, and nothing over a newer commit', () => {
    expect(push('.github/workflows/a.yml')).toEqual({ status: 1, message: 'Add tabs' });
    expect(push('src/a.js', true)).toEqual({ status: 1, message: 'Add more' });
  });
});
