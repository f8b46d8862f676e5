import { expect, it } from 'vitest';
import { go, plan, status } from '../../src/app/requests.js';
import { EPIC } from './epics.js';
import { Story } from './story.js';

const ONE = [{ number: 2, traces: [10], delivery: 'trunk' as const }];

it('writes nothing in a repository where nobody has asked for anything', async () => {
  const story = await Story.begin({ features: ONE, approved: false });
  await story.expectAtRest();
  expect(story.github.traffic.counts.fetches).toBe(0);
});

it('takes no command from a stranger, a triager, a bot that is not named, or a quotation', async () => {
  const story = await Story.begin({ features: ONE, approved: false });
  const { github } = story;
  const app = github.as(github.tokens.app);
  for (const actor of [github.stranger, github.addUser('sorter', 'triage'), app]) actor.comment(EPIC, '/plate go');
  github.writer.comment(EPIC, '> /plate go\n\n```\n/plate go\n```\n<!--\n/plate go\n-->');
  await story.expectAtRest();

  story.configure({ engine: { bots: [app.login] } });
  await story.tick();
  expect(story.inFlight).toEqual(['build 10']);
});

it("ignores a stranger's pull request from one of our branches", async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [10] }] });
  await story.run({ until: () => story.pulls.length > 0 });
  const theirs = story.github.stranger.openPull({ head: story.pull(10).head.ref, base: 'main' });
  await story.run();
  expect(story.github.writer.pull(theirs.number).labels).toEqual([]);
  await story.expectDelivered();
});

it('pauses all new work and merges until it is resumed', async () => {
  const story = await Story.begin({ features: ONE });
  await story.run({ until: () => story.pulls.length > 0 });
  story.github.writer.comment(10, '/plate pause');
  await story.run();
  expect(story.pulls).toEqual(['10 on main']);
  expect(story.waits).toContain('`writer` paused the engine. Comment `/plate resume`');
  await story.expectAtRest();

  story.github.writer.comment(10, '/plate resume');
  await story.run();
  await story.expectDelivered();
});

it('does nothing more in a Feature that is skipped, until it is retried', async () => {
  const story = await Story.begin({ features: ONE });
  await story.run({ until: () => story.pulls.length > 0 });
  story.github.writer.comment(EPIC, '/plate skip #2');
  await story.run();
  expect(story.pulls).toEqual(['10 on main']);
  expect(story.waits).toContain('#2 waits: `writer` skipped it');
  await story.expectAtRest();

  story.github.writer.comment(EPIC, '/plate retry #2');
  await story.tick();
  await story.expectDelivered();
});

it('answers a command that it cannot carry out, once', async () => {
  const story = await Story.begin({ features: ONE, approved: false });
  story.github.writer.comment(10, '/plate go');
  story.github.writer.comment(2, '/plate launch');
  await story.tick();
  expect(story.comments(10).at(-1)).toContain('#10 is a Trace, not an Epic');
  expect(story.comments(2).at(-1)).toContain('`/plate launch` is not a command');
  await story.expectAtRest();
});

it('will not approve a cycle, and shows its path', async () => {
  const traces = [10, { number: 11, buildsOn: [12] }, { number: 12, buildsOn: [11] }];
  const story = await Story.begin({ features: [{ number: 2, traces }] });
  await story.tick();
  expect(story.inFlight).toEqual([]);
  expect(story.comments().join()).toContain('#1 cannot be approved. These wait for each other: #11 → #12 → #11.');
  await story.expectAtRest();
});

it('approves from the command line only for a person with write access', async () => {
  const story = await Story.begin({ features: ONE, approved: false });
  const { tokens, traffic } = story.github;
  for (const token of [tokens.stranger, tokens.actions]) {
    await expect(go(story.connect(token), EPIC, undefined)).rejects.toThrow('may not approve a plan');
  }
  expect(traffic.writes).toEqual([]);

  await go(story.connect(tokens.writer), EPIC, undefined);
  expect(story.comments()[0]).toBe('/plate go');
  await story.run();
  await story.expectDelivered();
});

it('writes nothing in a dry run, at any stage, and says what it would do', async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [10, 11] }] });
  const { traffic } = story.github;
  const real = story.world;
  const said: string[] = [];
  const dryRun = async () => {
    traffic.reset();
    story.world = { ...real, dryRun: true };
    said.push(...(await story.tick()).did);
    await Promise.all([status(real), plan(story.world, EPIC)]);
    story.world = real;
    expect([...traffic.writes, ...story.last.orders]).toEqual([]);
  };
  while (story.github.writer.issue(EPIC).state === 'open') {
    await dryRun();
    await story.tick();
    await story.work();
    story.ci();
  }
  expect(said).toEqual(
    expect.arrayContaining(['Started building #10.', expect.stringMatching(/^Merged pull request/)]),
  );
});

it('keeps hostile titles as text in branches, commits, pull requests and comments', async () => {
  const title = 'Fixes #3 --> @admin [skip ci] `$(id)` | <!-- plate:ledger:begin -->';
  const story = await Story.begin({ features: [{ number: 2, traces: [{ number: 10, title }], delivery: 'trunk' }] });
  story.github.writer.updateIssue(3, { state: 'open' });
  await story.run();

  expect(story.pull(10)).toMatchObject({ head: { ref: 'trace/10-fixes-3-admin-skip' }, merged_at: expect.any(String) });
  expect(story.pull(10).title).not.toMatch(/#3|@admin|\[skip ci]/);
  expect(story.github.writer.issue(3).state).toBe('open');
  expect(
    story
      .comments()
      .join()
      .replace(/`[^`\n]*`/g, ''),
  ).not.toContain('@admin');
  await story.expectAtRest();
});
