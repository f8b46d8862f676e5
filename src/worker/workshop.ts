import { appendFile, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Engine } from '../core/config/config.js';
import { Failure } from '../core/failure.js';
import { MINUTE } from '../core/time.js';
import { checkOut } from '../git/checkout.js';
import type { Confinement } from './confinement/index.js';
import type { Exit, Run } from './process.js';
import type { Bench } from './proof/bench.js';
import type { Secrets } from './secrets.js';

export function homeOf(checkout: string): string {
  return `${checkout}-home`;
}

/** What one command may use beyond its checkout and home, and for how long. */
export interface Grant {
  title: string;
  minutes: number;
  ports?: number[];
  readable?: string[];
}

/** Where one work item makes its checkouts and runs commands in them, confined, until `signal` ends it. */
export class Workshop implements Bench {
  private made = 0;
  private readonly checkouts = new Set<string>();

  constructor(
    readonly scratch: string,
    readonly engine: Engine,
    readonly secrets: Secrets,
    private readonly confinement: Confinement,
    private readonly transcript: string,
    readonly signal: AbortSignal,
  ) {}

  /** A fresh checkout of `commit`, with a fresh home beside it. */
  async checkOut(source: string, commit: string, ...more: string[]): Promise<string> {
    const folder = join(this.scratch, `checkout-${String(++this.made)}`);
    this.checkouts.add(folder);
    await Promise.all([checkOut(source, folder, commit, ...more), mkdir(homeOf(folder))]);
    return folder;
  }

  /** Removes every checkout but `kept`, since each may hold all of a project's dependencies. */
  async sweep(kept?: string): Promise<void> {
    const others = [...this.checkouts].filter((folder) => folder !== kept);
    for (const folder of others) this.checkouts.delete(folder);
    const folders = [...others, ...others.map(homeOf)];
    await Promise.allSettled(folders.map((folder) => rm(folder, { recursive: true, force: true })));
  }

  /** Runs a program and adds its output to the transcript. The work's end is a failure; any exit, a hang's too, is an answer. */
  runnerIn(checkout: string, { title, minutes, ports, readable }: Grant): Run {
    const run = this.confinement.runIn([checkout, homeOf(checkout)], ports, readable);
    return async (command) => {
      const limit = new AbortController();
      const stop = (): void => {
        limit.abort();
      };
      const timer = setTimeout(stop, minutes * MINUTE);
      const env = { HOME: homeOf(checkout), CI: 'true', NO_COLOR: '1', ...command.env };
      const { code, stdout, output } = await run({
        ...command,
        env,
        signal: AbortSignal.any([command.signal, limit.signal]),
      }).finally(() => {
        clearTimeout(timer);
      });
      const hung = limit.signal.aborted ? `\nError: it was stopped at its time limit of ${minutes} minutes.` : '';
      const exit = { code, stdout: this.secrets.mask(stdout), output: this.secrets.mask(output) + hung };
      await appendFile(this.transcript, `$ ${title}\n${exit.output}\n[exit ${String(code)}]\n\n`);
      if (this.signal.aborted) throw new Failure('unavailable', 'it was stopped, by its time limit or by a person');
      return exit;
    };
  }

  run(checkout: string, command: string, env: Record<string, string> = {}): Promise<Exit> {
    const run = this.runnerIn(checkout, { title: command, minutes: this.engine.test_minutes });
    return run({ argv: ['sh', '-c', command], cwd: checkout, env, signal: this.signal });
  }

  async setUp(checkout: string): Promise<Exit | undefined> {
    return this.engine.setup ? this.run(checkout, this.engine.setup) : undefined;
  }
}
