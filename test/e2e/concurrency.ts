import type { LocalGitHub, Run } from '../github/index.js';
import { holds, interpolate } from '../workflows/expressions.js';
import { AUTONOMY, calledPath, jobAt } from '../workflows/files.js';
import { workflowOf } from './jobs.js';

/** The concurrency group of this run's tick job, unless it has no such job or the job will be skipped. */
export function tickGroup(server: LocalGitHub, run: Run): string | undefined {
  const call = Object.values(workflowOf(server, run).jobs).find(({ uses = '' }) => calledPath(uses) === AUTONOMY);
  const tick = jobAt(AUTONOMY, 'tick');
  const github = { event_name: run.event, event: run.payload, repository: server.repository, run_id: run.id };
  if (!call || !holds(tick.if, { github, vars: {} })) return undefined;
  const given = { inputs: run.payload.inputs ?? {}, vars: {} };
  const inputs = Object.entries(call.with ?? {}).map(([name, value]) => [name, interpolate(String(value), given)]);
  return interpolate(tick.concurrency?.group ?? '', { github, inputs: Object.fromEntries(inputs) });
}

/** GitHub's rule, which act ignores: one member runs and one waits, and a newcomer displaces the one that waits. */
export class ConcurrencyGroup {
  private busy = false;
  private pending?: (admitted: boolean) => void;

  /** Resolves to a function that leaves the group, or to nothing if displaced. */
  async enter(): Promise<(() => void) | undefined> {
    if (this.busy) {
      this.pending?.(false);
      if (!(await new Promise<boolean>((resolve) => (this.pending = resolve)))) return undefined;
    }
    this.busy = true;
    let inside = true;
    return () => {
      if (!inside) return;
      inside = false;
      this.busy = this.pending !== undefined;
      this.pending?.(true);
      this.pending = undefined;
    };
  }
}
