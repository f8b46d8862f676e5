import { askPerson, type Move } from '../effects.js';
import type { Snapshot } from '../snapshot.js';

/** A run that builds no Epic does nothing for one, and says so on each that is approved. Open questions stay open. */
export function unlessProceduresOnly({ run, epics, ledger }: Snapshot, delivering: Move[]): Move[] {
  if (!run.proceduresOnly) return delivering;
  const approved = epics.filter(({ number, state }) => state === 'open' && ledger.epics[number]?.approval);
  return [
    ...delivering.filter((move) => move.is === 'doubt'),
    ...approved.map(({ number }) =>
      askPerson(number, 'this workflow builds no Epics', 'Use the full workflow, or run `plate autonomy run`.'),
    ),
  ];
}
