import { Failure } from '../../core/failure.js';
import { type Gap, gapsOf } from '../../core/goals/gaps.js';
import { type Goals, GOALS_PATHS, readGoals } from '../../core/goals/goals.js';
import type { Branch } from '../../core/stack/branches.js';
import { readTexts } from '../../github/tracked-files.js';
import type { Inspection } from '../inspection.js';
import type { Problem } from './check.js';
import { listingOf } from './listing.js';

/** The Goals page of a branch, by default the default branch, if it has one. One request. */
export async function goalsPage(
  { github, repository }: Pick<Inspection, 'github' | 'repository'>,
  branch: Branch = repository.policy,
): Promise<(Goals & { text: string }) | undefined> {
  const texts = await readTexts(github, branch.oid, GOALS_PATHS);
  const index = texts.findIndex((text) => text !== null);
  const [path, text] = [GOALS_PATHS[index], texts[index]];
  if (!path) return undefined;
  if (typeof text !== 'string')
    throw new Failure('input', `\`${path}\` cannot be read.`, 'It must be a UTF-8 text file of less than 500 KB.');
  return { ...readGoals(path, text), text };
}

/** With the page's evidence checked against the default branch. */
export async function goalsGaps(inspection: Inspection, goals: Goals): Promise<Gap[]> {
  return gapsOf(goals, (await listingOf(inspection, inspection.repository.policy)).exists);
}

/** An open question is no fault of the page. Without a page there is nothing to check. */
export async function checkGoals(inspection: Inspection): Promise<Problem[]> {
  try {
    const goals = await goalsPage(inspection);
    return (goals ? await goalsGaps(inspection, goals) : [])
      .filter(({ kind }) => kind !== 'open-question')
      .map(({ kind, message, fix }) => ({ kind: `goals-${kind}`, message, fix }));
  } catch (error) {
    if (!(error instanceof Failure) || error.kind !== 'input') throw error;
    return [{ kind: 'goals-unreadable', message: error.message, fix: error.fix }];
  }
}
