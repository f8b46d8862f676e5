import type { Write } from '../core/effects.js';
import { Failure } from '../core/failure.js';
import type { Entry } from '../core/ledger/entries.js';
import type { Snapshot } from '../core/snapshot.js';
import { locate } from '../core/spec/tree.js';
import { VERIFY_STATUS } from '../core/stack/pull.js';
import { absentOn, ApiFailure } from '../github/client.js';
import { ensureComment, ensureTask } from '../github/comments.js';
import { planText } from '../report/plan.js';
import { pullBody, pullTitle } from '../report/pull.js';
import { taskBody, taskTitle } from '../report/task.js';
import { readDossier } from '../store/dossiers.js';
import { dropSaved, file, push, replaySaved, save } from './git-writes.js';
import type { Reading } from './introspect.js';

async function openPull(
  { github, mirror }: Reading['world'],
  snapshot: Snapshot,
  write: Extract<Write, { kind: 'openPull' }>,
): Promise<void> {
  const { feature, trace } = locate(snapshot.epics, write.issue) ?? {};
  const issue = trace ?? feature;
  if (!issue) throw new Failure('changed', `#${write.issue} has left its Epic.`);
  const dossier = await readDossier(mirror, write.issue, snapshot.ledger.items[write.issue]?.dossier);
  const body = pullBody(issue, write, snapshot.config.engine.test, dossier);
  const { data } = await github.rest.pulls
    .create({ ...github.here, head: write.branch, base: write.base, title: pullTitle(issue), body })
    .catch((error: unknown) => {
      // GitHub tells these refusals apart by their words alone.
      if (!(error instanceof ApiFailure)) throw error;
      if (error.message.includes('already exists'))
        throw new Failure('changed', error.message, "Close that pull request if it is not the engine's.");
      if (!error.message.includes('not permitted to create')) throw error;
      throw new Failure(
        'refused',
        'GitHub forbids Actions to open pull requests here.',
        'Turn on "Allow GitHub Actions to create and approve pull requests" under Settings, Actions, General, or give the workflow a GitHub App or a personal token.',
      );
    });
  await github.rest.issues.addLabels({ ...github.here, issue_number: data.number, labels: [`risk:${write.risk}`] });
}

/** Makes one write. Some learn what the ledger must record, and return it. */
export async function perform(
  { world, isOurs }: Reading,
  snapshot: Snapshot,
  write: Write,
): Promise<Entry | undefined> {
  const { github, mirror } = world;
  const { here, rest } = github;
  switch (write.kind) {
    case 'save':
      return save(mirror, snapshot, write);
    case 'file':
      return file(mirror, snapshot, write);
    case 'replay':
      return replaySaved(mirror, write);
    case 'handOver': {
      const task = await ensureTask(github, isOurs, `task-${write.issue}`, taskTitle(write), taskBody(write));
      return { kind: 'item', issue: write.issue, set: { epic: write.epic, task } };
    }
    case 'sayGo': {
      const { data } = await rest.issues.createComment({ ...here, issue_number: write.issue, body: '/plate go' });
      return { kind: 'command', id: data.id, set: { at: snapshot.now } };
    }
    case 'reply':
      await ensureComment(github, isOurs, write.issue, `reply-${write.to}`, write.text);
      break;
    case 'showPlan':
      await ensureComment(github, isOurs, write.view.epic, 'plan', planText(write.view));
      break;
    case 'label':
      if (write.add.length > 0) await rest.issues.addLabels({ ...here, issue_number: write.issue, labels: write.add });
      for (const name of write.remove)
        await rest.issues.removeLabel({ ...here, issue_number: write.issue, name }).catch(absentOn(404));
      break;
    case 'close':
      await rest.issues.update({ ...here, issue_number: write.issue, state: 'closed', state_reason: 'completed' });
      break;
    case 'push':
      await push(mirror, write);
      break;
    case 'dropSaved':
      await dropSaved(mirror, write);
      break;
    case 'openPull':
      await openPull(world, snapshot, write);
      return { kind: 'item', issue: write.issue, set: { dossier: undefined } };
    case 'retarget':
      await rest.pulls.update({ ...here, pull_number: write.pull, base: write.base });
      break;
    case 'verdict': {
      const state = write.passed ? 'success' : 'failure';
      const description = write.passed
        ? 'The tests passed when the engine ran them on this tree.'
        : 'The engine could not prove this tree.';
      await rest.repos.createCommitStatus({ ...here, sha: write.commit, context: VERIFY_STATUS, state, description });
      break;
    }
    case 'approveRun':
      await rest.actions.approveWorkflowRun({ ...here, run_id: write.run });
      break;
    case 'merge':
      await rest.pulls.merge({ ...here, pull_number: write.pull, sha: write.head, merge_method: write.method });
      break;
    default:
      write satisfies never;
  }
  return undefined;
}
