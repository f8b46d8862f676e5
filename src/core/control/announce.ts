import { askPerson, record, type Step, step, type Wait } from '../effects.js';
import type { Snapshot } from '../snapshot.js';
import { digest } from '../text.js';
import { planView } from './plan-view.js';

/** The ref alone is a whole ledger, so work goes on without the Discussion. */
export function whyNoDashboard({ discussionsOn }: Snapshot): Wait[] {
  const wait = askPerson(
    undefined,
    'Discussions are off, so the ledger has no second copy',
    'Turn on Discussions under Settings, General, Features.',
  );
  return discussionsOn ? [] : [{ ...wait, what: 'The dashboard' }];
}

/** Posts answers to commands, keeps plan comments current, and lets go of Epics that are over. */
export function* announce(snapshot: Snapshot, waits: readonly Wait[]): Generator<Step> {
  const { ledger } = snapshot;
  for (const [id, { at, reply }] of Object.entries(ledger.commands)) {
    if (!reply) continue;
    yield step(
      reply.issue,
      undefined,
      { kind: 'reply', to: Number(id), ...reply },
      record({ kind: 'command', id: Number(id), set: { at } }),
    );
  }
  for (const [key, { shown }] of Object.entries(ledger.epics)) {
    const issue = Number(key);
    const epic = snapshot.epics.find(({ number }) => number === issue);
    const view = epic && planView(snapshot, epic, waits);
    if (view && shown !== digest(view)) {
      const says = shown ? undefined : `Posted the plan of #${issue}.`;
      yield step(
        issue,
        says,
        { kind: 'showPlan', view },
        record({ kind: 'epic', issue, set: { shown: digest(view) } }),
      );
    } else if (epic?.state !== 'open' && !Object.values(ledger.items).some((item) => item.epic === issue)) {
      yield step(issue, undefined, record({ kind: 'epic', issue }));
    }
  }
}
