import { type Step, step } from '../effects.js';
import { digest } from '../text.js';
import type { Stack } from './chain.js';

/** Makes the chain one of GitHub's native stacks. A chain that GitHub would not link is not offered again until it changes. */
export function* link({ snapshot, epic, feature, root, pulls, cut }: Stack): Generator<Step> {
  const [bottom] = pulls;
  const numbers = pulls.map(({ number }) => number);
  const key = digest(numbers).slice(0, 8);
  if (pulls.length < 2 || cut.length > 0 || snapshot.ledger.items[feature.number]?.unlinked === key) return;
  if (pulls.every(({ native }) => native && native.number === bottom?.native?.number)) return;
  const linking = step(feature.number, undefined, {
    kind: 'link',
    issue: feature.number,
    epic: epic.number,
    pulls: numbers,
    key,
  });
  yield { ...linking, lands: root.name };
}
