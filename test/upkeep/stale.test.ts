import { expect, it } from 'vitest';
import { fateOf, type PastBranch, unclaimed } from '../../src/core/upkeep/stale.js';
import { around } from './around.js';

it('considers only branches that nothing needs or reserves', () => {
  const reserved =
    'main integration locked develop gh-pages release release-major releases/2 v2 1.x 7-0-stable trace/10-cart';
  const free = ['fix', 'trace/11-old', 'released-bug', 'main-menu', '404-page'];
  const names = [...reserved.split(' '), 'head', 'base', 'forked-into', 'archive/a/b', ...free];
  const branches = names.map((name) => ({ name, oid: '', protected: name === 'locked' }));
  const pulls = [{ branch: 'head', base: 'base' }, { base: 'forked-into' }];
  expect(unclaimed(around, branches, pulls, ['archive/**']).map(({ name }) => name)).toEqual(free);
});

it.each<[string, PastBranch['merges'], boolean, string]>([
  ['side', [], true, 'the target has all its commits'],
  ['own', [{ pull: 3, head: 'own', commit: 'tip' }], true, 'it merged in #3'],
  ['tip', [{ pull: 3, head: 'tip', commit: 'tip' }], true, 'it merged in #3'],
  ['tip', [], false, 'it has no commits of its own'],
  ['tip', [{ pull: 3, head: 'side', commit: 'tip' }], false, 'it has no commits of its own'],
  ['own', [{ pull: 3, head: 'older', commit: 'tip' }], false, 'it has changed since #3 merged'],
  ['own', [{ pull: 3, head: 'own', commit: 'elsewhere' }], false, 'the merge of #3 is not in the target'],
  ['own', [{ pull: 3, head: 'own' }], false, 'the merge of #3 is not in the target'],
  ['own', [], false, 'it has commits that the target lacks'],
])('judges a branch at %s with the merges %j', (oid, merges, merged, why) => {
  const branch = { name: 'fix', oid, protected: false, committedAt: '', merges };
  expect(fateOf(branch, { all: new Set(['tip', 'side']), tips: new Set(['tip']) })).toMatchObject({ merged, why });
});
