import { appendFile, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Engine } from '../core/config/config.js';
import { Failure } from '../core/failure.js';
import { oneLine } from '../core/text.js';
import { checkOut } from '../git/checkout.js';
import { environmentFor } from './environment.js';
import { type Exit, runProcess } from './process.js';

/** The last words of a command's output, which usually say what went wrong. */
export function lastWords({ output }: Exit): string {
  return oneLine(output.slice(-1000), 1000).slice(-280);
}

/** Where one work item makes its checkouts and runs commands in them, until `signal` ends it. */
export class Workshop {
  private checkouts = 0;

  constructor(
    readonly scratch: string,
    private readonly engine: Engine,
    private readonly transcript: string,
    readonly signal: AbortSignal,
  ) {}

  /** A fresh checkout of `commit`, with a fresh home beside it. */
  async checkOut(source: string, commit: string, ...more: string[]): Promise<string> {
    const folder = join(this.scratch, `checkout-${String(++this.checkouts)}`);
    await Promise.all([checkOut(source, folder, commit, ...more), mkdir(`${folder}-home`)]);
    return folder;
  }

  /** Runs a shell command, and adds its output to the transcript. Being stopped is a failure; any exit code is an answer. */
  async run(checkout: string, command: string, variables: Record<string, string> = {}, input?: string): Promise<Exit> {
    const env = { ...environmentFor(`${checkout}-home`, this.engine.env), ...variables };
    const exit = await runProcess({ argv: ['sh', '-c', command], cwd: checkout, env, input, signal: this.signal });
    await appendFile(this.transcript, `$ ${command}\n${exit.output}\n[exit ${String(exit.code)}]\n\n`);
    if (this.signal.aborted) throw new Failure('unavailable', 'it was stopped, by its time limit or by a person');
    return exit;
  }

  /** Runs the setup command, if there is one. */
  async setUp(checkout: string): Promise<Exit | undefined> {
    return this.engine.setup ? this.run(checkout, this.engine.setup) : undefined;
  }

  /** Sets up and tests a checkout. A setup that fails stands for the tests. */
  async test(checkout: string): Promise<Exit> {
    const setup = await this.setUp(checkout);
    return setup && setup.code !== 0 ? setup : this.run(checkout, this.engine.test ?? 'false');
  }
}
