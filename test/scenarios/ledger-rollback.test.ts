import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parseLedger } from '../../src/core/ledger/format.js';
import { LEDGER_FILE, LEDGER_REF } from '../../src/core/places.js';
import { commitFile } from '../../src/git/commits.js';
import { Mirror } from '../../src/git/mirror.js';
import { EPIC } from './epics.js';
import { Story } from './story.js';

it('keeps the spend, and stops until a new resume, when an older ledger is pushed back', async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [10], delivery: 'trunk' }], approved: false });
  const { writer, cloneUrl, tokens } = story.github;
  writer.comment(EPIC, '/plate plan');
  await story.tick();
  const old = writer.file(LEDGER_FILE, LEDGER_REF)!;
  writer.comment(EPIC, '/plate resume\n/plate go');
  await story.run({ until: () => story.pulls.length > 0 });
  const { spend } = story.ledger;

  const mirror = new Mirror(mkdtempSync(join(story.folder, 'old-')), cloneUrl, async () => tokens.writer);
  const commit = await commitFile(mirror, LEDGER_FILE, old, 'Old');
  await mirror.push({ ref: LEDGER_REF, commit, expected: writer.sha(LEDGER_REF)! });
  await story.tick();
  expect(story.ledger).toMatchObject({ spend, paused: { doubt: expect.stringContaining('is older than its copy') } });

  writer.comment(EPIC, '/plate resume\n/plate go');
  await story.run();
  expect(story.agentRuns).toEqual(['build 10']);
  await story.expectDelivered();
});

it('does not promise another copy when the Discussion holds the last one', () => {
  expect(() => parseLedger('', 'Discussion #4')).toThrow(
    expect.objectContaining({ fix: expect.stringMatching(/only copy.*edit history/) }),
  );
});
