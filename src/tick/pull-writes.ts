import type { Write } from '../core/effects.js';
import { Failure } from '../core/failure.js';
import type { Entry } from '../core/ledger/entries.js';
import type { Snapshot } from '../core/snapshot.js';
import { locate } from '../core/spec/tree.js';
import { withCompleted } from '../core/stack/closing.js';
import { runKey, withTried } from '../core/stack/trouble.js';
import { readPullTemplate } from '../git/conventions.js';
import { absentOn, ApiFailure } from '../github/client.js';
import { dequeue, mergePull } from '../github/merges.js';
import { linkStack, retarget } from '../github/stacks.js';
import { pullBody, pullTitle } from '../report/pull.js';
import { readDossier } from '../store/dossiers.js';
import { usesConventional } from './git-writes.js';
import type { World } from './world.js';

export type PullWrite = Extract<
  Write,
  { kind: 'openPull' | 'retarget' | 'reopen' | 'completes' | 'link' | 'rerun' | 'merge' | 'dequeue' }
>;

async function openPull(
  { github, mirror, now }: World,
  snapshot: Snapshot,
  write: Extract<Write, { kind: 'openPull' }>,
): Promise<Entry> {
  const { feature, trace } = locate(snapshot.epics, write.issue) ?? {};
  const issue = trace ?? feature;
  if (!issue) throw new Failure('changed', `#${write.issue} has left its Epic.`);
  const dossier = await readDossier(mirror, write.issue, snapshot.ledger.items[write.issue]?.dossier);
  await mirror.fetchLatest(snapshot.policy.oid);
  const template = await readPullTemplate(await mirror.open(), snapshot.policy.oid);
  const body = pullBody(issue, write, snapshot.config.engine.test, dossier, template);
  const title = pullTitle(issue, await usesConventional(mirror, snapshot));
  const { data } = await github.rest.pulls
    .create({ ...github.here, head: write.branch, base: write.base, title, body })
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
  const { issue: number, branch, base } = write;
  return {
    kind: 'opened',
    issue: number,
    pull: { number: data.number, author: snapshot.identity, branch, base, at: now() },
  };
}

/** The writes that open, link and merge pull requests. */
export async function writePull(world: World, snapshot: Snapshot, write: PullWrite): Promise<Entry | undefined> {
  const { github } = world;
  const { here, rest } = github;
  switch (write.kind) {
    case 'openPull':
      return openPull(world, snapshot, write);
    case 'retarget':
      await retarget(github, write.pull, write.base);
      break;
    case 'reopen':
      await rest.pulls.update({ ...here, pull_number: write.pull, state: 'open' });
      break;
    case 'completes': {
      const { data } = await rest.pulls.get({ ...here, pull_number: write.pull });
      await rest.pulls.update({ ...here, pull_number: write.pull, body: withCompleted(data.body ?? '', write.closes) });
      break;
    }
    case 'link': {
      const stacks = snapshot.open.flatMap(({ number, native }) =>
        write.pulls.includes(number) ? (native?.number ?? []) : [],
      );
      if (
        await linkStack(
          github,
          write.pulls,
          [...new Set(stacks)],
          snapshot.open.map(({ number }) => number),
        )
      )
        break;
      return { kind: 'item', issue: write.issue, set: { epic: write.epic, unlinked: write.key } };
    }
    case 'rerun':
      if (await rest.actions.reRunWorkflowFailedJobs({ ...here, run_id: write.run }).catch(absentOn(403))) break;
      // The token may not, or the run is too old. Its first failure then counts.
      return {
        kind: 'item',
        issue: write.issue,
        set: { tried: withTried(snapshot, write.issue, [runKey(write.run)]) },
      };
    case 'dequeue':
      await dequeue(github, write.pull);
      break;
    case 'merge':
      // A pull request outside any Epic stands for itself, and has no item.
      if ((await mergePull(github, write, world.sleep)) === 'merged' || write.issue === write.pull) break;
      return { kind: 'item', issue: write.issue, set: { queued: write.head } };
  }
  return undefined;
}
