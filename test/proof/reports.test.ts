import { execFileSync } from 'node:child_process';
import { mkdir, symlink, truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readJunit } from '../../src/core/proof/junit.js';
import { readOutput } from '../../src/core/proof/output.js';
import { titleOf } from '../../src/core/proof/run.js';
import { readReports } from '../../src/worker/proof/reports.js';
import { scratchFolder } from './repository.js';

const summary = (tests) => tests.map((each) => `${each.status} ${titleOf(each)}`);

test('reports are regular files of a sane size, inside the checkout', async () => {
  const root = await scratchFolder();
  const checkout = join(root, 'checkout');
  await mkdir(join(checkout, 'out/deep'), { recursive: true });
  await writeFile(join(root, 'outside.xml'), 'outside');
  await writeFile(join(checkout, 'out/deep/real.xml'), 'real');
  await symlink(join(root, 'outside.xml'), join(checkout, 'out/link.xml'));
  await symlink(root, join(checkout, 'up'));
  execFileSync('mkfifo', [join(checkout, 'out/pipe.xml')]);

  for (const pattern of ['**/*.xml', './out/deep/real.xml'])
    expect(await readReports(checkout, pattern)).toEqual(['real']);
  for (const pattern of ['out/link.xml', 'up/outside.xml', '../outside.xml', join(root, 'outside.xml')])
    expect(await readReports(checkout, pattern)).toEqual([]);

  await writeFile(join(checkout, 'out/huge.xml'), '');
  await truncate(join(checkout, 'out/huge.xml'), 30_000_000);
  expect(await readReports(checkout, '**/*.xml')).toBeUndefined();
});

test.each([
  'not XML',
  '<project><name/></project>',
  '<testsuites><testsuite><testcase name="cut short">',
  '<!DOCTYPE a [<!ENTITY a "b">]><testsuite><testcase name="&a;"/></testsuite>',
])('%s is no JUnit report', (xml) => expect(readJunit(xml)).toBeUndefined());

test('a large report keeps its entities and outcomes', () => {
  const cases = '<testcase classname="a.test.js" name="Cart &gt; it&#39;s full"/>'.repeat(5000);
  const tests = readJunit(
    `<testsuite name="a.test.js">${cases}<testcase name="b"><error/></testcase><testcase/></testsuite>`,
  );
  expect(summary(tests.slice(4999, 5001))).toEqual(["passed Cart > it's full", 'failed b']);
});

test.each([
  [
    'TAP',
    '# Subtest: A \\# 1\n    ok 1 - b\n    ok 2 - c # TODO\nok 1 - A \\# 1\n# ok 2 - printed',
    ['passed A # 1 > b', 'skipped A # 1 > c'],
  ],
  [
    'node:test spec',
    '▶ A\n  ✔ b (0.5ms)\n  ✖ c (1ms)\n✖ A (2ms)\n✖ failing tests:\n✖ c (1ms)',
    ['passed A > b', 'failed A > c'],
  ],
  ['Vitest verbose', ' ✓ a.test.js > A > b 1ms\n ↓ a.test.js > c', ['passed A > b', 'skipped c']],
  [
    'Vitest default',
    ' ✓ a.test.js (2 tests) 900ms\n     ✓ slow 899ms\n FAIL  b.test.js [ b.test.js ]',
    ['failed b.test.js'],
  ],
  ['Jest', '  Cart\n    \u001b[32m✓\u001b[39m b (2 ms)\n    ○ skipped c', ['passed b', 'skipped c']],
  [
    'pytest',
    'PASSED t.py::TestA::test_b[a b]\nXPASS t.py::test_c\nERROR u.py',
    ['passed TestA > test_b[a b]', 'skipped test_c', 'failed u.py'],
  ],
  ['Cargo', 'test tests::b ... ok\ntest c ... ignored', ['passed tests > b', 'skipped c']],
  ['Go', '    --- FAIL: TestA/b_c (0.00s)', ['failed TestA > b_c']],
])('reads the output of %s', (_, output, expected) => expect(summary(readOutput(output))).toEqual(expected));
