import { decideNext } from '../core/decide.js';
import { assign } from '../core/next/delegation.js';
import { rank } from '../core/next/ranking.js';
import { procedureWaits } from '../core/procedures/agenda.js';
import { filedAs } from '../core/procedures/findings.js';
import { standingTolerance, stopOf } from '../core/risk/tolerance.js';
import { readFiled } from '../procedures/filed.js';
import { survey } from '../procedures/survey.js';
import type { WhatNext } from '../report/what-next.js';
import type { World } from '../tick/world.js';
import { inspect } from './inspect.js';

/** What is worth doing, ranked, and who is to do it. It writes nothing. */
export async function whatNext(world: World): Promise<WhatNext> {
  const inspection = await inspect(world);
  const { snapshot } = inspection;
  const [found, filed] = await Promise.all([
    survey(inspection, [...decideNext(snapshot, new Set()).waits, ...procedureWaits(snapshot)]),
    readFiled(inspection),
  ]);
  const tolerance = stopOf(snapshot) ? 'off' : standingTolerance(snapshot);
  const assigned = assign(snapshot, rank(snapshot, found), { tolerance, issueOf: (key) => filedAs(filed, key) });
  return {
    actions: assigned.map(({ kind, key, what, how, by, issue, kept }) => ({ kind, key, what, how, by, issue, kept })),
  };
}
