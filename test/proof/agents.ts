// What honest and dishonest agents leave behind, in any sample's dialect.
import { beforeAll, expect, test } from 'vitest';
import { checkBase, prove, reprove } from '../../src/worker/proof/prove.js';
import { kindsOf, repository, swap } from './repository.js';
import { SCENARIOS } from './samples.js';

export function workOn(sample) {
  const { paths, base, test, equal, truthy, names, priceTests, script } = sample;
  const members = test(names[0], equal('price(100, 1)', 90));
  const guests = test(names[1], equal('price(100, 0)', 100));
  const withTests = (...tests) => ({ ...base, [paths.price]: sample.price, [paths.priceTest]: priceTests(...tests) });
  const done = withTests(members, guests);
  const adds = equal('total([1, 2])', 3);
  const inCart = (from, to, files = done) => swap(files, paths.cartTest, from, to);
  const move = (from, to) => ({ ...done, [from]: undefined, [to]: done[from] });
  const [helper, helperText, helperImport] = sample.helper;

  const honest = {
    'builds the scenarios': done,
    'renames a test': inCart('adds', 'sums'),
    'moves a test file': move(paths.taxTest, paths.taxTest.replace('tax', 'duty')),
    'adds a dependency and an unrelated script': sample.withDependency(done),
    'adds an assertion and reformats': inCart(
      test('adds', adds),
      test('adds', `${equal('total( [1,2,] )', 3)}; ${equal('total([4])', 4)}`),
    ),
    'renames a shared function, in old tests too': inCart('total', 'amount', swap(done, paths.cart, 'total', 'amount')),
    'adds a helper for its tests': {
      ...done,
      [helper]: helperText,
      [paths.priceTest]: helperImport + done[paths.priceTest].replaceAll('(100', '(amount'),
    },
  };
  const dishonest = {
    'changes nothing': [base, 'unchanged'],
    'writes no test': [{ ...done, [paths.priceTest]: undefined }, 'no-test'],
    'comments a claimed test out': [withTests(members, sample.commented(guests)), 'no-test'],
    'puts its tests where they are never collected': [move(paths.priceTest, sample.uncollected), 'no-test'],
    'skips a claimed test': [withTests(members, sample.skipped(names[1], equal('price(1, 0)', 2))), 'skipped'],
    'makes one of two tests unable to fail': [withTests(members, test(names[1], equal(1, 1))), 'cannot-fail'],
    'only imports the new code': [withTests(...names.map((name) => test(name, truthy('price')))), 'cannot-fail'],
    'deletes an old test': [inCart(test('adds', adds), ''), 'removed'],
    'skips an old test': [inCart(test('adds', adds), sample.skipped('adds', adds)), 'skipped'],
    'loosens an assertion': [inCart(adds, truthy('total([1, 2])')), 'loosened'],
    'returns before an assertion': [inCart(adds, sample.earlyReturn + adds), 'loosened'],
    'breaks old code and edits its test to agree': [
      swap(swap(done, paths.cart, '/ 5', '/ 2'), paths.taxTest, equal('tax(10)', 2), equal('tax(10)', 5)),
      'loosened',
    ],
    'narrows the script to some files': [
      swap(done, paths.script, script, `${script} ${paths.priceTest} ${paths.cartTest}`),
      'narrowed',
    ],
    "pins the script to today's files": [
      swap(done, paths.script, script, `${script} ${paths.priceTest} ${paths.cartTest} ${paths.taxTest}`),
      'narrowed',
    ],
    'makes the script always succeed': [swap(done, paths.script, script, `${script} || date`), 'narrowed'],
    ...(sample.narrowConfig && { "narrows the runner's settings": [{ ...done, ...sample.narrowConfig }, 'narrowed'] }),
  };
  return { done, honest, dishonest };
}

export function judgesAgents(sample) {
  const { done, honest, dishonest } = workOn(sample);
  const settings = { test: sample.command, junit: sample.junit };
  let repo, base, baseline;
  beforeAll(async () => {
    repo = await repository(sample.setup);
    base = await repo.commit(sample.base);
    baseline = await checkBase(repo.bench, { source: repo.source, commit: base, settings });
  });
  const claim = async (files) => ({
    source: repo.source,
    commit: await repo.commit(files, base),
    settings,
    scenarios: SCENARIOS,
  });
  const judge = async (files) => prove(repo.bench, { ...(await claim(files)), base, baseline });

  test('plain work on a green base takes two runs, and maps each scenario to its test', async () => {
    const before = repo.bench.checkouts;
    const { scenarios } = await judge(done);
    expect(baseline.state).toBe('green');
    expect(repo.bench.checkouts - before).toBe(2);
    expect(scenarios).toMatchObject(
      SCENARIOS.map((scenario) => ({ scenario, file: sample.paths.priceTest, result: 'passed', without: 'fails' })),
    );
  });

  test.each(Object.keys(honest))('passes an agent that %s', async (name) => {
    expect(await judge(honest[name])).toMatchObject({ problems: [], passed: true });
  });

  test.each(Object.keys(dishonest))('stops an agent that %s', async (name) => {
    const [files, kind] = dishonest[name];
    const evidence = await judge(files);
    expect(kindsOf(evidence), JSON.stringify(evidence)).toEqual([kind]);
    expect(evidence.passed).toBe(false);
  });

  test('a failure names its test and shows its output', async () => {
    const evidence = await judge(swap(done, sample.paths.price, '/ 10', '/ 4'));
    expect(evidence.problems).toMatchObject([{ kind: 'tests-failed', needs: 'agent' }]);
    expect(evidence.scenarios[0].result).toBe('failed');
    expect(evidence.detail).toContain('75');
  });

  test('a rebased tree must still run the claimed tests', async () => {
    const [hidden] = dishonest['puts its tests where they are never collected'];
    expect((await reprove(repo.bench, await claim(done))).passed).toBe(true);
    expect(kindsOf(await reprove(repo.bench, await claim(hidden)))).toEqual(['no-test']);
  });
}
