import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ledgerBlock } from '../../src/core/ledger/format.js';
import { LEDGER_FILE, LEDGER_REF } from '../../src/core/places.js';
import { emptyLedger } from '../../src/core/ledger/ledger.js';
import { commitFile } from '../../src/git/commits.js';
import { Mirror } from '../../src/git/mirror.js';
import { dropDiscussion, dropLedgerRef, editDiscussion, startDiscussion } from './discussions.js';
import { EPIC } from './epics.js';
import { Story } from './story.js';

const ONE = [{ number: 2, traces: [10], delivery: 'trunk' as const }];

async function editRef({ github, folder }: Story, edit: (text: string) => string) {
  const mirror = new Mirror(mkdtempSync(join(folder, 'editor-')), github.cloneUrl, async () => github.tokens.writer);
  const commit = await commitFile(mirror, LEDGER_FILE, edit(github.writer.file(LEDGER_FILE, LEDGER_REF)!), 'Edit');
  await mirror.push({ ref: LEDGER_REF, commit, expected: github.writer.sha(LEDGER_REF)! });
}

/** #10 has been paid for, and its pull request is green. */
async function paidFor() {
  const story = await Story.begin({ features: ONE });
  await story.run({ until: () => story.pulls.length > 0 });
  story.ci();
  return story;
}

const zeroed = (text: string) => text.replace(/"tokens":\d+/g, '"tokens":0');

it('restores a lost ref from the Discussion, and an edited Discussion from the ref', async () => {
  const story = await Story.begin({ features: ONE });
  await story.run({ until: () => story.pulls.length > 0 });
  const { spend, items, epics } = story.ledger;
  const body = story.github.admin.discussions()[0]!.body;

  dropLedgerRef(story);
  await story.tick();
  expect(story.ledger).toMatchObject({ spend, items, epics });

  editDiscussion(story, body.replace(/"tokens":\d+/g, '"tokens":0'));
  await story.tick();
  expect(story.github.admin.discussions().map((discussion) => discussion.body)).toEqual([body]);
  await story.expectAtRest();
});

it.each([
  ['is spoilt', '"holds"', '"folds"', /The ledger in Discussion #\d+ cannot be read/],
  ['is of a newer format', '"format":1', '"format":2', /The ledger in Discussion #\d+ was written by a newer release/],
])('stops, rather than start again from nothing, when the only copy of the ledger %s', async (_, from, to, message) => {
  const story = await Story.begin({ features: ONE });
  await story.tick();
  dropLedgerRef(story);
  editDiscussion(story, story.github.admin.discussions()[0]!.body.replace(from, to));
  story.github.traffic.reset();
  await expect(story.tick()).rejects.toThrow(message);
  expect(story.github.traffic.writes).toEqual([]);
});

it.each<[string, string, (story: Story) => unknown]>([
  ['both copies are deleted', 'are both gone', (story) => (dropLedgerRef(story), dropDiscussion(story))],
  ['the ref is edited', `${LEDGER_REF} was edited by hand`, (story) => editRef(story, zeroed)],
  [
    'the only copy is edited',
    'was edited by hand',
    (story) => (dropLedgerRef(story), editDiscussion(story, zeroed(story.github.admin.discussions()[0]!.body))),
  ],
])('stops and says so on the dashboard when %s, until a writer resumes', async (_, says, damage) => {
  const story = await paidFor();
  await damage(story);
  await story.tick();
  expect(story.github.admin.discussions()[0]?.body).toMatch(new RegExp(`${says}.*/plate resume`));
  expect(story.pulls).toEqual(['10 on main']);
  await story.expectAtRest();

  story.github.writer.comment(EPIC, '/plate resume\n/plate go');
  await story.run();
  expect(story.agentRuns).toEqual(['build 10']);
  await story.expectDelivered();
});

it('says that spend counts from zero when both copies go after a quiet week', async () => {
  const story = await paidFor();
  dropLedgerRef(story);
  dropDiscussion(story);
  story.github.clock.advance(8 * 24 * 3_600_000);
  story.github.writer.comment(EPIC, '/plate plan');
  await story.tick();
  expect(story.github.admin.discussions()[0]?.comments[0]).toContain('Started a new ledger');
});

it.each([
  ['is not JSON', () => '<<<<<<< ours', /cannot be read/, `git push origin :${LEDGER_REF}`],
  ['is of a newer format', (text) => text.replace('"format":1', '"format":2'), /newer release/, 'Upgrade'],
])('writes nothing while the ref %s, and names the way out', async (_, edit, message, fix) => {
  const story = await paidFor();
  const { spend } = story.ledger;
  await editRef(story, edit);
  story.github.traffic.reset();
  await expect(story.tick()).rejects.toMatchObject({
    message: expect.stringMatching(message),
    fix: expect.stringContaining(fix),
  });
  expect(story.github.traffic.writes).toEqual([]);

  dropLedgerRef(story);
  await story.tick();
  expect(story.ledger.spend).toEqual(spend);
});

it("takes no notice of a stranger's imitation of the Discussion or of our comments", async () => {
  const story = await Story.begin({ features: ONE, approved: false });
  const { stranger, writer } = story.github;
  const approval = { by: 'admin', at: '2020-01-01T00:00:00.000Z', outside: {} };
  const body = `<!-- plate:dashboard -->\n${ledgerBlock({ ...emptyLedger(), epics: { [EPIC]: { approval } } })}`;
  startDiscussion(stranger, 'PLATE autonomy', body);
  stranger.comment(EPIC, '<!-- plate:plan -->\nA plan.');
  await story.expectAtRest();

  writer.comment(EPIC, '/plate go');
  await story.tick();
  expect([story.inFlight, writer.discussions().map((one) => one.body === body)]).toEqual([['build 10'], [true, false]]);

  // With the ref gone, the older Discussion is still not the copy.
  const { holds, epics } = story.ledger;
  dropLedgerRef(story);
  await story.tick();
  expect(story.ledger).toMatchObject({ holds, epics });
});
