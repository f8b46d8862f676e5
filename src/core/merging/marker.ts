import type { Tolerance } from '../risk/levels.js';
import { repositoryTolerance } from '../risk/tolerance.js';
import type { Snapshot } from '../snapshot.js';
import type { Merging } from './candidate.js';

export type Switches = Pick<Snapshot, 'ledger' | 'run'> & { merging?: Pick<Merging, 'marker' | 'section'> };

function markerCounts({ merging }: Switches): boolean {
  return merging?.marker === true && merging.section === 'absent';
}

/** The tolerance for pull requests labelled `auto-merge`. With no `autonomy` section, the marker file means `low`. */
export function labelTolerance(switches: Switches & Pick<Snapshot, 'config'>): Tolerance {
  const { risk, epic } = switches.run;
  return markerCounts(switches) && (!risk || epic) ? 'low' : repositoryTolerance(switches);
}

/** Whether the marker file is all that turns the engine on: no input does, and no earlier one left work to see through. */
export function isMarkerOnly(switches: Switches): boolean {
  const { run, ledger } = switches;
  const underWay =
    Object.keys(ledger.holds).length > 0 ||
    Object.values(ledger.epics).some(({ risk }) => risk) ||
    Object.values(ledger.items).some(({ tolerance }) => tolerance);
  return markerCounts(switches) && !run.risk && !run.epic && !ledger.paused && !underWay;
}
