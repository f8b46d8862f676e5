import type { Write } from '../core/effects.js';
import { Failure } from '../core/failure.js';
import type { Entry } from '../core/ledger/entries.js';
import { marker } from '../core/markers.js';
import { applyEdits } from '../core/reaim/edit.js';
import { revealedBy } from '../core/reaim/pending.js';
import type { Snapshot } from '../core/snapshot.js';
import { nameKey } from '../core/spec/scenarios.js';
import { locate } from '../core/spec/tree.js';
import { ensureComment, findOurs } from '../github/comments.js';
import { changeBody } from '../github/revisions.js';
import { inert } from '../report/pull.js';
import { questionsText } from '../report/questions.js';
import { auditText, traceBody } from '../report/reaim.js';
import type { Reading } from './introspect.js';

export type SpecWrite = Extract<Write, { kind: 'edit' | 'retire' | 'audit' | 'openTrace' | 'showQuestions' }>;

/** Finds the issue if an earlier tick opened it, and finishes what that tick left. */
async function ensureTrace(
  { world: { github }, isOurs }: Reading,
  { epics }: Snapshot,
  write: Extract<Write, { kind: 'openTrace' }>,
): Promise<Entry> {
  const { here, rest } = github;
  const { item, key, epic } = write;
  const feature = locate(epics, write.feature)?.feature;
  if (!feature) throw new Failure('changed', `#${write.feature} has left its Epic.`);
  const donor =
    feature.traces.find(({ claims }) => claims.some((name) => item.claims.map(nameKey).includes(nameKey(name)))) ??
    feature.traces[0];
  const kind =
    donor?.type?.toLowerCase() === 'trace'
      ? { type: donor.type, labels: item.labels }
      : { labels: ['trace', ...item.labels] };
  const { data: latest } = await rest.issues.listForRepo({
    ...here,
    state: 'all',
    sort: 'created',
    direction: 'desc',
    per_page: 100,
  });
  const body = `${marker(`trace-${key}`)}\n${traceBody(write, donor?.story ?? '')}`;
  const issue =
    (await findOurs(latest, `trace-${key}`, isOurs)) ??
    (await rest.issues.create({ ...here, title: `☄️ Trace: ${inert(item.summary ?? '', 80)}`, body, ...kind })).data;
  if (!issue.parent_issue_url)
    await rest.issues.addSubIssue({ ...here, issue_number: feature.number, sub_issue_id: Number(issue.id) });
  return { kind: 'item', issue: issue.number, set: { epic, made: key } };
}

/** The writes that keep an Epic's issues and questions up. */
export async function writeSpec(reading: Reading, snapshot: Snapshot, write: SpecWrite): Promise<Entry | undefined> {
  const { world, isOurs } = reading;
  const { github } = world;
  const { owner, repo } = github.here;
  switch (write.kind) {
    case 'openTrace':
      return ensureTrace(reading, snapshot, write);
    case 'edit':
      await changeBody(github, write.issue, (body) => applyEdits(body, write.edits, `${owner}/${repo}`));
      break;
    case 'retire':
      await github.rest.issues.update({
        owner,
        repo,
        issue_number: write.issue,
        state: 'closed',
        state_reason: 'not_planned',
      });
      break;
    case 'audit': {
      const revealed = write.aim.after.flatMap((trace) => revealedBy(snapshot, write.issue, trace));
      await ensureComment(github, isOurs, write.issue, write.aim.id, auditText(write.aim, revealed, snapshot.now));
      break;
    }
    case 'showQuestions':
      await ensureComment(github, isOurs, write.view.epic, `questions-${write.view.round}`, questionsText(write.view));
  }
  return undefined;
}
