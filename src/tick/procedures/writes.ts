import type { Entry } from '../../core/ledger/entries.js';
import { recordOf } from '../../core/procedures/record.js';
import type { ProcedureWrite } from '../../core/procedures/writes.js';
import type { Snapshot } from '../../core/snapshot.js';
import { VERIFY_STATUS } from '../../core/stack/pull.js';
import { ensureComment } from '../../github/comments.js';
import { createDiscussion, latestComments, writeDiscussion } from '../../github/discussions.js';
import { dashboard, DASHBOARD_TITLE } from '../../report/dashboard.js';
import { runMarker } from '../../report/procedure-run.js';
import { findDiscussion } from '../../store/ledger-discussion.js';
import type { Reading } from '../introspect.js';
import { pushProposal } from './push.js';

async function logRun(
  { world: { github }, people, isOurs, first }: Reading,
  snapshot: Snapshot,
  key: string,
  text: string,
): Promise<Entry> {
  const found = await findDiscussion(first, people, snapshot.ledger.discussion);
  const category = snapshot.config.engine.discussion_category;
  const discussion = found ?? (await createDiscussion(github, category, DASHBOARD_TITLE, dashboard(snapshot, [])));
  const entry: Entry = { kind: 'ledger', set: { discussion: discussion.number } };
  // A tick may have died between posting this and recording it.
  for (const { author, body } of found ? await latestComments(github, found) : [])
    if (body.split(/\r?\n/)[1] === runMarker(key) && (await isOurs(author))) return entry;
  await writeDiscussion(github, discussion, { comment: text });
  return entry;
}

export async function writeForProcedure(
  reading: Reading,
  snapshot: Snapshot,
  write: ProcedureWrite,
): Promise<Entry | undefined> {
  const { github } = reading.world;
  const { here, rest } = github;
  switch (write.kind) {
    case 'logRun':
      return logRun(reading, snapshot, write.key, write.text);
    case 'openFinding': {
      const { procedure: id, title, body, labels } = write;
      const { data } = await rest.issues.create({ ...here, title, body, labels });
      const { current } = recordOf(snapshot.ledger, id);
      return (
        current && { kind: 'procedure', id, set: { current: { ...current, opened: [...current.opened, data.number] } } }
      );
    }
    case 'editFinding': {
      const { issue, title, body, state } = write;
      await rest.issues.update({ ...here, issue_number: issue, title, body, state });
      return undefined;
    }
    case 'tellFinding':
      await ensureComment(github, reading.isOurs, write.issue, 'latest-finding', write.text);
      return undefined;
    case 'assignFinding': {
      const issue = { ...here, issue_number: write.issue };
      const others = (await rest.issues.get(issue)).data.assignees?.map(({ login }) => login) ?? [];
      // Adding an assignee that GitHub will not take is ignored in silence, where this is refused.
      await rest.issues.update({ ...issue, assignees: [...new Set([...others, write.login])] });
      return undefined;
    }
    case 'pushProposal': {
      const sha = await pushProposal(reading.world, snapshot, write);
      const description = 'The tests passed when the engine ran them on this tree.';
      if (write.tested)
        await rest.repos.createCommitStatus({ ...here, sha, context: VERIFY_STATUS, state: 'success', description });
      return undefined;
    }
    case 'openProposal': {
      const { branch: head, title, body, label } = write;
      const { data } = await rest.pulls.create({ ...here, head, base: snapshot.target.name, title, body });
      await rest.issues.addLabels({ ...here, issue_number: data.number, labels: [label] });
      return undefined;
    }
    case 'editProposal':
      await rest.pulls.update({ ...here, pull_number: write.pull, title: write.title, body: write.body });
      return undefined;
  }
}
