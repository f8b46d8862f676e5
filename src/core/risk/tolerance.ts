import { askPerson, type Wait } from '../effects.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Snapshot } from '../snapshot.js';
import { quote } from '../text.js';
import type { Tolerance } from './levels.js';

export const TURN_ON =
  'Set `autonomy.risk_tolerance` to `low`, `medium` or `high` in `.plate` on the default branch, or run the workflow with `risk` and `epic`.';

/** What stops all new work and merges, whatever any input says. */
export function stopOf({ config: { autonomy }, ledger }: Pick<Snapshot, 'config' | 'ledger'>): Wait | undefined {
  if (!autonomy.enabled)
    return askPerson(undefined, 'autonomy is disabled', 'Set `autonomy.enabled` to `true` in `.plate`.');
  if (autonomy.risk_tolerance === 'off') {
    return askPerson(
      undefined,
      'the risk tolerance is `off`',
      'Set `autonomy.risk_tolerance` to `low`, `medium` or `high` in `.plate`.',
    );
  }
  return whyPaused(ledger);
}

export function whyPaused(ledger: Ledger): Wait | undefined {
  if (ledger.paused?.doubt) {
    return askPerson(
      undefined,
      `${ledger.paused.doubt}, so what has been spent and approved is in doubt`,
      "Check today's spend with your model provider, then comment `/plate resume` on any issue.",
    );
  }
  return (
    ledger.paused &&
    askPerson(undefined, `${quote(ledger.paused.by)} paused the engine`, 'Comment `/plate resume` on any issue.')
  );
}

/** The tolerance of an Epic apart from this run's input. */
export function standingTolerance({ config, ledger }: Pick<Snapshot, 'config' | 'ledger'>, epic?: number): Tolerance {
  return ledger.epics[epic ?? 0]?.risk ?? config.autonomy.risk_tolerance ?? 'off';
}

/** This run's input comes first, then that of the run which admitted the item, then the Epic's, then `.plate`. */
export function toleranceFor(
  snapshot: Pick<Snapshot, 'config' | 'ledger' | 'run'>,
  epic: number,
  issue: number = epic,
): Tolerance {
  const { run, ledger } = snapshot;
  const input = (run.epic ?? epic) === epic ? run.risk : undefined;
  return input ?? ledger.items[issue]?.tolerance ?? standingTolerance(snapshot, epic);
}

/** The tolerance of what belongs to no Epic. An input that came with `epic` is that Epic's alone. */
export function repositoryTolerance({ config, run }: Pick<Snapshot, 'config' | 'run'>): Tolerance {
  return (run.epic ? undefined : run.risk) ?? config.autonomy.risk_tolerance ?? 'off';
}
