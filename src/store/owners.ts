import type { Owner } from '../core/ledger/ledger.js';
import type { GitHub } from '../github/client.js';
import { isRunOver } from '../github/runs.js';

export function isSameProcess(a: Owner, b: Owner): boolean {
  return a.place === b.place && a.pid === b.pid;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** Whether the owner of a lease or hold has provably gone. Of a process on another machine we can never tell. */
export async function hasGone(github: GitHub, me: Owner, owner: Owner): Promise<boolean> {
  if (owner.place === me.place) return !isAlive(owner.pid);
  return owner.host !== 'cli' && isRunOver(github, owner);
}
