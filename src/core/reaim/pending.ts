import { isUnapproved } from '../control/approval.js';
import { type Effect, note } from '../effects.js';
import type { Hold } from '../ledger/ledger.js';
import { hasJoined, isUnstarted } from '../schedule/standing.js';
import type { Snapshot } from '../snapshot.js';
import { nameKey } from '../spec/scenarios.js';
import { type Epic, type Feature, locate, type Trace } from '../spec/tree.js';
import { digest, oneLine, quote } from '../text.js';
import { readAdvice } from '../work/advice.js';
import { checkProposal, refuse } from './aim.js';
import { readProposal } from './proposal.js';

export function revealedBy({ ledger }: Snapshot, feature: number, trace: number): string[] {
  const prefix = `#${trace}: `;
  const copies = (ledger.items[feature]?.revealed ?? []).filter((line) => line.startsWith(prefix));
  return ledger.items[trace]?.revealed ?? copies.map((line) => line.slice(prefix.length));
}

/** The joined Traces whose findings no re-aim has weighed, each with a digest of those findings. */
export function unweighed(snapshot: Snapshot, feature: Feature): Record<number, string> {
  const { aimed = {} } = snapshot.ledger.items[feature.number] ?? {};
  const found = feature.traces.flatMap((trace): [number, string][] => {
    const revealed = revealedBy(snapshot, feature.number, trace.number);
    return revealed.length > 0 && !aimed[trace.number] && hasJoined(snapshot, trace)
      ? [[trace.number, digest(revealed)]]
      : [];
  });
  return Object.fromEntries(found);
}

/** The Traces that a re-aim may change. An older Task owns its Gherkin, and a name that two scenarios share cannot be moved by name. */
export function movableOf(snapshot: Snapshot, epic: Epic, feature: Feature): Trace[] {
  const names = feature.scenarios.map(({ name }) => nameKey(name));
  const isPlain = (name: string): boolean => names.filter((other) => other === nameKey(name)).length === 1;
  return feature.traces.filter((trace) => {
    const { parked, task } = snapshot.ledger.items[trace.number] ?? {};
    const free = isUnstarted(snapshot, trace) && !parked && !task && !isUnapproved(snapshot, epic, trace);
    return free && !trace.task && trace.claims.length > 0 && trace.claims.every(isPlain);
  });
}

/** Records what a re-aiming agent said. `message` is absent if it did not finish; the plan then holds. */
export function settleReaim(
  snapshot: Snapshot,
  { id, issue, covers = {} }: Hold,
  message: string | undefined,
): [string, ...Effect[]] {
  const at = locate(snapshot.epics, issue);
  if (!at) return [`Set the re-aim of #${issue} aside: it has left its Epic.`];
  const proposal =
    message === undefined
      ? 'The agent did not finish.'
      : (readAdvice(message, readProposal) ?? { why: '', scenarios: [] });
  const checked =
    typeof proposal === 'string'
      ? { why: '', ...refuse(`its answer cannot be used: ${quote(proposal, 300)}`) }
      : {
          why: oneLine(proposal.why, 400),
          ...checkProposal(at.feature, movableOf(snapshot, at.epic, at.feature), proposal),
        };
  const aimed = { ...snapshot.ledger.items[issue]?.aimed, ...covers };
  return [
    `Weighed what was revealed in #${issue}.`,
    note(issue, { aimed, aim: { id, after: Object.keys(covers).map(Number), ...checked } }),
  ];
}

/** Whether a Feature's plan may yet change, so that it is not finished though all its Traces are. */
export function mayChange(snapshot: Snapshot, feature: Feature): boolean {
  return (
    snapshot.ledger.items[feature.number]?.aim !== undefined || Object.keys(unweighed(snapshot, feature)).length > 0
  );
}
