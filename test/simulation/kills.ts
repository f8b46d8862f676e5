import type { Exchange } from '../github/http/traffic.js';
import { type History, type Outcome, simulate } from './history.js';
import { ONE_TRACE, type Scene } from './scene.js';
import type { Engine } from './stage.js';

export const DEMO: Scene = { ...ONE_TRACE, features: 'demo' };

/** A history with no faults. */
export interface Calm {
  scene: Scene;
  tree?: string;
  /** Where a tick can be killed. Dying before one write leaves what dying after the last did, so there is one for each. */
  points: number;
}

/** Has `strike` called for each write of a tick, in place of the random faults. */
function onWrites(strike: (history: History, request: Exchange) => boolean) {
  return (history: History) => {
    history.luck.strength = 0;
    history.stage.github.faults.add({
      times: Infinity,
      effect: (request) => (history.ticking && request.write && strike(history, request) ? 'drop-reply' : undefined),
    });
  };
}

export async function playCalmly(engine: Engine, scene: Scene): Promise<Calm> {
  let points = 0;
  const { tree, violation, nights } = await simulate(
    engine,
    0,
    scene,
    onWrites(() => ++points < 0),
  );
  if (violation ?? nights > 0) throw new Error(violation ?? 'With no fault, it needed the schedule.');
  return { scene, tree, points };
}

/** The same history, but the tick dies as its Nth write lands. */
export async function killAt(engine: Engine, calm: Calm, point: number): Promise<Outcome> {
  let writes = 0;
  const kill = onWrites(({ luck, runner }, { summary }) => {
    if (++writes !== point) return false;
    luck.note('death after a write', summary);
    return (runner.running.at(-1)!.dead = true);
  });
  const { tree, ...outcome } = await simulate(engine, 0, calm.scene, kill);
  const missed = writes < point ? 'the tick was never killed' : undefined;
  return {
    ...outcome,
    violation: outcome.violation ?? missed ?? (tree === calm.tree ? undefined : 'another tree was merged'),
  };
}
