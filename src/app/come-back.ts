import { parseConfig } from '../core/config/config.js';
import { parseLedger } from '../core/ledger/format.js';
import { LEDGER_REF } from '../core/places.js';
import { stopOf } from '../core/risk/tolerance.js';
import { count } from '../core/text.js';
import { HOUR, MINUTE, SECOND } from '../core/time.js';
import { Exhausted } from '../github/client.js';
import { fetchLedger } from '../store/ledger-lookup.js';
import type { World } from './connect.js';
import { defaultPlate } from './iterate.js';
import { type Inputs, wake } from './requests.js';

/** Our clock is not GitHub's. */
const MARGIN = 15 * SECOND;

/** It reads through git, which has no such limit. A wait is billed but recorded nowhere, so a cap on minutes rules it out. */
async function isWorthWaiting(world: World): Promise<boolean> {
  const found = await fetchLedger(world.mirror);
  if (!found) return false;
  const [ledger, config] = [parseLedger(found.text, LEDGER_REF), parseConfig(await defaultPlate(world))];
  const { daily_minutes: daily, monthly_minutes: monthly } = config.engine;
  const underWay = Object.keys(ledger.holds).length > 0 || Object.values(ledger.epics).some(({ approval }) => approval);
  return underWay && !stopOf({ config, ledger }) && daily === undefined && monthly === undefined;
}

/**
 * After a tick job has failed with `error`: if GitHub's hourly limit stopped work that is under way, it waits for the new
 * hour and starts the next run. No event will say that there is room again, and until then even a dispatch may be refused.
 */
export async function comeBack(world: World, { epic, procedure, riskTypedBy }: Inputs, error: unknown): Promise<void> {
  // Runs with inputs do not queue behind each other, so any number of them could wait at once.
  if (
    !(error instanceof Exhausted) ||
    world.dryRun ||
    epic ||
    procedure ||
    riskTypedBy ||
    !(await isWorthWaiting(world))
  )
    return;
  const pause = Math.min(Math.max(Date.parse(error.reset) - Date.parse(world.now()), 0), HOUR) + MARGIN;
  world.say(
    `GitHub's hourly rate limit is used up. Waiting ${count(Math.ceil(pause / MINUTE), 'minute')} for the next hour's.`,
  );
  await world.sleep(pause);
  await wake(world);
}
