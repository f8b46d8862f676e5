import { explain, Failure } from '../core/failure.js';
import { readVitals } from '../procedures/checks/health.js';
import { CHECKS } from '../procedures/checks/index.js';
import type { Health } from '../report/health.js';
import { inspectionOf, introspect } from '../tick/introspect.js';
import type { World } from '../tick/world.js';
import { beginStatus, status } from './requests.js';

/** PLATE's health fields, what the checks find, and the autonomy status. It writes nothing, and reports a broken `.plate`. */
export async function health(world: World): Promise<Health> {
  const vitals = await readVitals(world);
  const errors = new Set(vitals.errors);
  const noted = (error: unknown): undefined => {
    if (!(error instanceof Failure)) throw error;
    errors.add(explain(error));
    return undefined;
  };
  const reading = await beginStatus(world).catch(noted);
  const snapshot = reading && (await introspect(reading).catch(noted));
  const inspection = snapshot && inspectionOf(reading, snapshot);
  const checks = inspection ? Object.values(CHECKS).map((check) => check(inspection).catch(noted)) : [];
  const problems = (await Promise.all(checks)).flatMap((found) => found ?? []);
  const autonomy = inspection && (await status(world, reading).catch(noted));
  return { ...vitals, errors: [...errors], problems, autonomy: autonomy ?? null };
}
