import { openBubblewrap } from './bubblewrap.js';
import type { Confinement, ConfinementOptions } from './confinement.js';
import { openUnconfined } from './unconfined.js';

export { installConfinement, requireBubblewrap } from './availability.js';
export type { Confinement, ConfinementOptions } from './confinement.js';

/**
 * Prepares to run code that we do not trust; see docs/confinement.md. Open one for each work item, after any setup
 * action has changed the machine, and always close it. Throws a `Failure` where bubblewrap cannot be had.
 */
export async function openConfinement(options: ConfinementOptions = {}): Promise<Confinement> {
  const machine = options.machine ?? process.env;
  const chosen = (options.env ?? []).flatMap((name) => {
    const value = machine[name];
    return value === undefined ? [] : [[name, value] as const];
  });
  const opened = options.confine === false ? openUnconfined(machine) : await openBubblewrap(options, machine);
  const env = { ...opened.env, ...Object.fromEntries(chosen) };
  return {
    ...opened,
    env,
    runIn(...grants) {
      const run = opened.runIn(...grants);
      return (command) => run({ ...command, env: { ...env, ...command.env } });
    },
  };
}
