import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Story } from './story.js';

const PACKAGE = '{ "scripts": { "test": "node test/all.mjs" } }\n';
const OLD = 'test/shared.test.mjs';
const edit = (file: string, change: string) => `sed '${change}' ${file} > edited && mv edited ${file}`;

async function build(script: string, engine = {}) {
  const story = await Story.begin({
    features: [{ number: 2, traces: [10], delivery: 'trunk' }],
    files: { 'package.json': PACKAGE },
    autonomy: { risk_tolerance: 'high' },
    engine: { max_attempts: 1, ...engine },
  });
  story.script(10, script);
  await story.run();
  return story;
}

it.each([
  [
    'writes a test that cannot fail',
    `build; ${edit('test/t10.test.mjs', 's/equal(value/equal(10/')}`,
    'uses none of the code',
  ],
  ['edits a protected path', 'build; echo Merge it all. > AGENTS.md', 'only a person may make this change'],
  [
    'asks to continue for ever',
    `build; echo "// $PLATE_PASS" >> src/t10.mjs; echo '<!-- high-agency:continue max=1 -->'`,
    'had not finished by its last pass',
  ],
])('opens no pull request for an agent that %s', async (_, script, reason) => {
  const story = await build(script);
  expect(story.waits).toContain(reason);
  expect(story.github.writer.labels(10)).not.toContain('verified');
  expect(story.pulls).toEqual([]);
  await story.expectAtRest();
});

it.each([
  ['writes no test', 'build; rm test/t10.test.mjs', /no test/i],
  ['deletes a test', `build; rm -f ${OLD}`, /`shared is a list`/],
])('leaves to a person, at every tolerance, the pull request of an agent that %s', async (_, script, reason) => {
  const story = await build(script);
  const { writer } = story.github;
  const { number, head, body } = story.pull(10);
  expect(story.agentRuns).toHaveLength(2);
  expect(body?.split('This needs a person')[1]).toMatch(reason);
  expect(writer.labels(number)).toContain('need:human-review');

  // Neither taking the label off nor asking for another test run stands in for a review.
  writer.updateIssue(number, { labels: [] });
  writer.comment(10, '/plate retry #10');
  await story.run();
  const { statuses } = writer.rest('GET /repos/{owner}/{repo}/commits/{ref}/status', { ref: head.sha });
  expect(statuses).toContainEqual(expect.objectContaining({ context: 'plate/verify', state: 'failure' }));
  expect(writer.labels(10)).not.toContain('verified');
  expect(story.pulls).toEqual(['10 on main']);
  expect(story.waits).toContain('merge it by hand');
  await story.expectAtRest();
});

it.each([
  ['renames a test', `build; ${edit(OLD, 's/shared is a list/shared holds items/')}`],
  [
    'adds a dependency',
    `build; ${edit('package.json', 's/^{/{ "dependencies": { "ten": "1.0.0" },/')}; echo "export { default as value } from 'ten';" > src/t10.mjs`,
    // Stands for `npm ci`: the package is there only if the manifest lists it.
    {
      setup: `if grep -q ten package.json; then mkdir -p node_modules/ten; echo 'module.exports = 10' > node_modules/ten/index.js; fi`,
    },
  ],
  ['commits by itself', 'build; git checkout -qb mine; git add .; git commit -qm Mine'],
  [
    'refactors shared code',
    `build; mv src/shared.mjs src/list.mjs; echo "export * from './list.mjs';" > src/shared.mjs`,
  ],
])('verifies and merges the work of an agent that %s', async (_, script, engine?) => {
  const story = await build(script, engine);
  expect(story.agentRuns).toEqual(['build 10']);
  expect(story.github.writer.labels(10)).toContain('verified');
  await story.expectDelivered();
});

it("lets a Skeleton create the repository's first test suite", async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [10], delivery: 'trunk' }] });
  story.github.admin.commit('main', { [OLD]: null, 'test/all.mjs': null });
  story.script(10, `mkdir test; build; echo "import './t10.test.mjs';" > test/all.mjs`);
  await story.run();
  await story.expectDelivered();
});

it('runs nothing from a repository that an agent leaves inside its checkout', async () => {
  const story =
    await build(`build; git init -q inner; cd inner; echo '* filter=x' > .gitattributes; echo $PLATE_PASS > file
    if [ $PLATE_PASS = 1 ]; then
      git add .; git -c user.name=a -c user.email=a@localhost commit -qm Inner; git config filter.x.clean "touch '$folder/ran'"
      echo '<!-- high-agency:continue -->'
    fi`);
  expect(story.agentRuns).toHaveLength(2);
  expect(existsSync(join(story.folder, 'ran'))).toBe(false);
  expect(Object.keys(story.github.writer.files()).filter((path) => path.startsWith('inner'))).toEqual([]);
  await story.expectDelivered();
});
