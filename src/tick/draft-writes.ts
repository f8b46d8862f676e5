import { parseWtf } from '../core/config/config.js';
import { withDrafted } from '../core/draft/adopt.js';
import { withNumbers } from '../core/draft/bodies.js';
import { type DraftWrite, STUB_LABEL } from '../core/draft/record.js';
import { type Stub, STUBS } from '../core/draft/stubs.js';
import type { Entry } from '../core/ledger/entries.js';
import { marker } from '../core/markers.js';
import type { Snapshot } from '../core/snapshot.js';
import { plainTitle } from '../core/spec/issue.js';
import { after, DAY } from '../core/time.js';
import { absentOn } from '../github/client.js';
import { ensureComment, findOurs } from '../github/comments.js';
import { ensureBlockers, markFor, readLatestIssues, readNewIssues } from '../github/filing.js';
import { changeBody } from '../github/revisions.js';
import { inert } from '../report/pull.js';
import type { Reading } from './introspect.js';

const PREFIXES = { epic: '🎯 Epic', feature: '🚀 Feature', trace: '☄️ Trace', research: '[Research]' };

function titleOf(issue: { as: keyof typeof PREFIXES; title: string }): string {
  return `${PREFIXES[issue.as]}: ${inert(plainTitle(issue), 150)}`;
}

/** Finds the issue if an earlier tick opened it, and finishes what that tick left. */
async function ensureFiled(
  { world: { github }, isOurs, repository }: Reading,
  { ledger, now }: Snapshot,
  write: Extract<DraftWrite, { kind: 'fileDraft' }>,
): Promise<Entry> {
  const { here, rest } = github;
  const { id, slot, as, parent } = write;
  const { at = now, numbers = [] } = ledger.drafts?.[id] ?? {};
  const key = `draft-${id}-${slot}`;
  // A laptop's clock may be ahead of GitHub's.
  let issue = await findOurs(await readNewIssues(github, after(at, -DAY), numbers.at(-1) ?? 0), key, isOurs);
  if (!issue) {
    const { type, labels } = await markFor(github, parseWtf(repository.wtfConfig).classification, as);
    const title = titleOf(write);
    const body = `${marker(key)}\n${write.body}`;
    issue = (await rest.issues.create({ ...here, title, body, type, labels: [...labels, ...write.labels] })).data;
  }
  if (parent && !issue.parent_issue_url)
    await rest.issues.addSubIssue({ ...here, issue_number: parent, sub_issue_id: Number(issue.id) });
  await ensureBlockers(github, issue.number, write.blockers);
  return { kind: 'draft', id, set: { numbers: [...numbers.slice(0, slot), issue.number] } };
}

async function ensureStub({ world: { github }, isOurs, repository }: Reading, stub: Stub): Promise<Entry> {
  const { here, rest } = github;
  const key = `stub-${stub.key}`;
  const all = await readLatestIssues(github, { labels: STUB_LABEL }, STUBS.remembered);
  if (!(await findOurs(all, key, isOurs))) {
    const { classification } = parseWtf(repository.wtfConfig);
    const { type, labels } =
      stub.as === 'epic' ? await markFor(github, classification, 'epic') : { labels: ['Research'] };
    const [title, body] = [titleOf(stub), `${marker(key)}\n${stub.body}`];
    await rest.issues.create({ ...here, title, body, type, labels: [...labels, STUB_LABEL] });
  }
  return { kind: 'stub', key: stub.key };
}

/** The writes that turn a draft into issues. */
export async function writeDraft(reading: Reading, snapshot: Snapshot, write: DraftWrite): Promise<Entry | undefined> {
  const { github } = reading.world;
  switch (write.kind) {
    case 'fileDraft':
      return ensureFiled(reading, snapshot, write);
    case 'openStub':
      return ensureStub(reading, write.stub);
    case 'adoptEpic':
      await changeBody(github, write.issue, (body) => withDrafted(body, write));
      await github.rest.issues
        .removeLabel({ ...github.here, issue_number: write.issue, name: STUB_LABEL })
        .catch(absentOn(404));
      break;
    case 'numberLines':
      await changeBody(github, write.issue, (body) => withNumbers(body, write.lines));
      break;
    case 'tellDraft':
      await ensureComment(github, reading.isOurs, write.issue, `drafted-${write.id}`, write.text);
  }
  return undefined;
}
