import type { Wait } from '../core/effects.js';
import { Failure } from '../core/failure.js';
import type { Survey } from '../core/next/action.js';
import { standings } from '../core/procedures/schedule.js';
import { readEpicsIn } from '../github/epic-states.js';
import { readUnwanted } from './checks/binaries.js';
import { fragmentProblems, readFragments } from './checks/fragments.js';
import { goalsGaps, goalsPage } from './checks/goals.js';
import { CHECKS } from './checks/index.js';
import type { Inspection } from './inspection.js';

/** Gathers what what-next ranks. It takes about ten requests, so no idle tick calls it. */
export async function survey(inspection: Inspection, waits: readonly Omit<Wait, 'is'>[]): Promise<Survey> {
  const { github, isOurs, snapshot, repository } = inspection;
  const unread: Survey['setup'][number][] = [];
  const goals = await goalsPage(inspection).catch((error: unknown) => {
    if (!(error instanceof Failure) || error.kind !== 'input') throw error;
    unread.push({ kind: 'goals-unreadable', message: error.message, fix: error.fix });
  });
  const [setup, gaps, fragments, { unwanted }, labelled] = await Promise.all([
    Promise.all([CHECKS.config, CHECKS.protection, CHECKS.labels].map((check) => check(inspection))),
    goals ? goalsGaps(inspection, goals) : [],
    readFragments(inspection),
    readUnwanted(inspection, repository.target),
    readEpicsIn(github, isOurs, 'open'),
  ]);
  const planned = snapshot.epics.filter(({ state }) => state === 'open');
  const faults = fragmentProblems(fragments).filter(({ kind }) => kind === 'bad-fragment');
  return {
    waits,
    due: standings(snapshot).flatMap(({ id, due }) => (due ? id : [])),
    setup: [...setup.flat(), ...unread],
    gaps,
    fragments: { unreleased: fragments.total, faults: faults.map(({ message }) => message) },
    compiled: unwanted.filter(({ kind }) => kind === 'compiled').map(({ path }) => path),
    epics: [...planned, ...labelled.filter(({ number }) => !planned.some((epic) => epic.number === number))],
  };
}
