import { expect, test, vi } from 'vitest';
import { health } from '../../../src/app/health.js';
import { healthLines } from '../../../src/report/health.js';
import { fragment, GOALS, PAGE } from '../../fixtures/goals.js';
import { Story } from '../story.js';
import { tidy } from './tidy.js';

test('a tidy repository passes, and nothing is written', async () => {
  const story = await tidy({ files: { [GOALS]: PAGE, ...fragment('round-totals') } });
  expect(await health(story.world)).toMatchObject({
    status: 'pass',
    errors: [],
    problems: [],
    goals_page_present: true,
    open_epic_count: 1,
    plate_config_valid: true,
    autonomy: { risk_tolerance: 'medium' },
  });
  expect(story.github.traffic.writes).toEqual([]);
});

test('a neglected one fails, and each check names its problem', async () => {
  const story = await Story.begin({
    features: [],
    approved: false,
    files: {
      'app/__pycache__/cart.pyc': '\0',
      'bin/tool': '\0ELF',
      [GOALS]: '## Mission\nSell.\n',
      '.github/labels.yml': '- name: area:cart\n',
      ...fragment('Round_Totals'),
    },
  });
  story.github.admin.commit('main', { '.plate': '{ "version": "1.1", "agent": "claude" }' });
  const report = await health(story.world);
  expect(report).toMatchObject({ status: 'fail', binary_artifacts_tracked: 1, label_coverage_ok: false });
  expect(new Set(report.problems.map(({ kind }) => kind))).toEqual(
    new Set([
      'missing-labels',
      'label-registry',
      'stray-keys',
      'unprotected-branch',
      'goals-missing-section',
      'bad-fragment',
      'compiled-files',
      'binary-files',
    ]),
  );
});

test('a broken .plate is a result, with its cause', async () => {
  const story = await tidy();
  story.github.admin.commit('main', { '.plate': '{ "version": "1.2", "autonomy": { "risk": "low" } }' });
  const report = await health(story.world);
  expect(report).toMatchObject({ plate_config_present: true, plate_config_valid: false, autonomy: null });
  expect(report.errors).toHaveLength(1);
  expect(healthLines(report).join('\n')).toContain('`autonomy.risk` is not a known key');
});

test('a tree that GitHub cuts short is listed by git', async () => {
  const story = await tidy({ files: { [GOALS]: PAGE, 'deep/café menu.so': '\0' } });
  const { git } = story.world.github.rest;
  const { getTree } = git;
  vi.spyOn(git, 'getTree').mockImplementation(async (parameters) => {
    const reply = await getTree(parameters);
    return { ...reply, data: { ...reply.data, truncated: true, tree: [] } };
  });
  expect(await health(story.world)).toMatchObject({
    goals_page_present: true,
    problems: [{ message: 'Git tracks 1 compiled file: `deep/café menu.so` (1 KB).' }],
  });
});
