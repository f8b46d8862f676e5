import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { nodeCommand, SCRIPTED_AGENT } from '../demo/shop.js';

/** Lets a test decide when each build may finish, so that nothing depends on timing. */
export class Gates {
  /** The demo's agent, behind these gates. */
  readonly agent: string;

  constructor(private readonly folder: string) {
    mkdirSync(folder);
    this.agent = `${nodeCommand(new URL('gate.mjs', import.meta.url), folder)} && ${SCRIPTED_AGENT}`;
  }

  hold(issue: number): void {
    writeFileSync(join(this.folder, `${issue}.held`), '');
  }

  release(issue: number): void {
    rmSync(join(this.folder, `${issue}.held`));
  }

  /** How often an agent was started for this issue. */
  starts(issue: number): number {
    const file = join(this.folder, `${issue}.started`);
    return existsSync(file) ? readFileSync(file).length : 0;
  }

  /** Frees every agent that still waits. */
  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
