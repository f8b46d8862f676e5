import type { Write } from '../core/effects.js';
import type { Entry } from '../core/ledger/entries.js';
import type { Snapshot } from '../core/snapshot.js';
import { VERIFY_STATUS } from '../core/stack/pull.js';
import { absentOn } from '../github/client.js';
import { ensureComment, ensureTask } from '../github/comments.js';
import { deleteArtifact } from '../github/runs.js';
import { fit } from '../report/fit.js';
import { taskBody, taskTitle } from '../report/task.js';
import { dropAnswers, keepAnswer } from '../store/answers.js';
import { writeDraft } from './draft-writes.js';
import { dropSaved, file, push, replaySaved, save } from './git-writes.js';
import type { Reading } from './introspect.js';
import { writeForProcedure } from './procedures/writes.js';
import { writePull } from './pull-writes.js';
import { beginRepair, moveRepair } from './repair-writes.js';
import { showPlan } from './show-plan.js';
import { sign } from './signing.js';
import { writeSpec } from './spec-writes.js';

/** Makes one write. Some learn what the ledger must record, and return it. */
export async function perform(reading: Reading, snapshot: Snapshot, write: Write): Promise<Entry | undefined> {
  const { world, isOurs } = reading;
  const { github, mirror } = world;
  const { here, rest } = github;
  switch (write.kind) {
    case 'save':
      return save(mirror, snapshot, write);
    case 'keepAnswer':
      return {
        kind: 'errand',
        key: write.key,
        set: { answer: await keepAnswer(mirror, write.key, write.answer, write.at) },
      };
    case 'dropAnswers':
      await dropAnswers(mirror, write.keys);
      break;
    case 'dropArtifacts':
      for (const id of write.ids) await deleteArtifact(github, id);
      break;
    case 'file':
      return file(mirror, snapshot, write);
    case 'replay':
      return replaySaved(mirror, snapshot, write);
    case 'sign':
      return sign(world, write);
    case 'beginRepair':
      return beginRepair(reading, snapshot, write);
    case 'moveRepair':
      return moveRepair(reading, snapshot, write);
    case 'edit':
    case 'retire':
    case 'audit':
    case 'openTrace':
    case 'showQuestions':
      return writeSpec(reading, snapshot, write);
    case 'fileDraft':
    case 'adoptEpic':
    case 'numberLines':
    case 'openStub':
    case 'tellDraft':
      return writeDraft(reading, snapshot, write);
    case 'deleteBranch':
    case 'addCommit':
    case 'resolveThreads':
    case 'resolveRepaired':
    case 'showBabysitting':
      await (await import('./upkeep-writes.js')).writeUpkeep(reading, snapshot, write);
      break;
    case 'openFinding':
    case 'editFinding':
    case 'tellFinding':
    case 'assignFinding':
    case 'pushProposal':
    case 'openProposal':
    case 'editProposal':
    case 'logRun':
      return writeForProcedure(reading, snapshot, write);
    case 'handOver': {
      const task = await ensureTask(github, isOurs, `task-${write.issue}`, taskTitle(write), taskBody(write));
      return { kind: 'item', issue: write.issue, set: { epic: write.epic, task } };
    }
    case 'sayGo': {
      const { data } = await rest.issues.createComment({ ...here, issue_number: write.issue, body: '/plate go' });
      return { kind: 'command', id: Number(data.id), set: { at: snapshot.now } };
    }
    case 'reply':
      await ensureComment(github, isOurs, write.issue, `reply-${write.to}`, fit(write.text));
      break;
    case 'refuse':
      await ensureComment(github, isOurs, write.pull, `refusal-${write.key}`, write.text);
      break;
    case 'comment':
      await ensureComment(github, isOurs, write.issue, write.key, write.text);
      break;
    case 'showPlan':
      await showPlan(reading, snapshot, write.view);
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
    case 'retarget':
    case 'reopen':
    case 'completes':
    case 'link':
    case 'rerun':
    case 'dequeue':
    case 'merge':
      return writePull(world, snapshot, write);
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
    default:
      write satisfies never;
  }
  return undefined;
}
