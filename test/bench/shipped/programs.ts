import { execFileSync, spawn } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;

/** A fresh bundle of the source, laid out as it ships, with scratch folders beside it. */
export class Shipped {
  private readonly root = mkdtempSync(join(tmpdir(), 'plate-bench-'));
  readonly action = join(this.root, 'dist/index.js');
  readonly cli = join(this.root, 'dist/cli.js');

  constructor() {
    execFileSync(process.execPath, [join(ROOT, 'scripts/bundle.mjs'), join(this.root, 'dist')]);
    cpSync(join(ROOT, 'workflows-templates'), join(this.root, 'workflows-templates'), { recursive: true });
  }

  folder(): string {
    return mkdtempSync(join(this.root, 'scratch-'));
  }

  /** Starts Node with nothing of this process's environment but PATH. */
  start(args: string[], env: Record<string, string> = {}, cwd = this.folder(), node = process.execPath) {
    const child = spawn(node, args, { cwd, env: { PATH: process.env.PATH, HOME: this.folder(), ...env } });
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
    const ended = new Promise<{ code: number | null; output: string }>((resolve) =>
      child.on('close', (code) => resolve({ code, output })),
    );
    return { child, ended };
  }

  /** What a step on a fresh runner is given. */
  stepEnvironment(inputs: Record<string, string>, temp = this.folder()): Record<string, string> {
    mkdirSync(temp, { recursive: true });
    writeFileSync(join(temp, 'output'), '');
    const given = Object.entries(inputs).map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value]);
    return { RUNNER_TEMP: temp, GITHUB_OUTPUT: join(temp, 'output'), ...Object.fromEntries(given) };
  }

  /** Runs the action to its end, and gives the text of its outputs. Throws if it fails. */
  async step(
    inputs: Record<string, string>,
    env: Record<string, string>,
    node?: string,
  ): Promise<Record<string, string>> {
    const runner = this.stepEnvironment(inputs, env.RUNNER_TEMP);
    const { code, output } = await this.start([this.action], { ...env, ...runner }, undefined, node).ended;
    if (code !== 0) throw new Error(`The action's ${inputs.command} failed:\n${output}`);
    const outputs = readFileSync(runner.GITHUB_OUTPUT!, 'utf8').matchAll(/^([\w-]+)<<.*\n(.*)$/gm);
    return Object.fromEntries([...outputs].map(([, name, value]) => [name, value]));
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true });
  }
}
