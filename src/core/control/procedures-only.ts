import { askPerson, type Move } from '../effects.js';
import { epicsUnderWay, type Snapshot } from '../snapshot.js';

/** A run that builds no Epic does nothing for one, and says so on each that is approved. Open questions stay open. */
export function unlessProceduresOnly(snapshot: Snapshot, delivering: Move[]): Move[] {
  if (!snapshot.run.proceduresOnly) return delivering;
  return [
    ...delivering.filter((move) => move.is === 'doubt'),
    ...epicsUnderWay(snapshot).map(({ number }) =>
      askPerson(number, 'this workflow builds no Epics', 'Use the full workflow, or run `plate autonomy run`.'),
    ),
  ];
}
