// Forking this large process costs several times what git does. Small shells stay open to start programs for it.
import { spawn as spawnLive } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Exit } from './call.js';

/** The real one, whatever stands in for it later. */
export const spawn = spawnLive;

const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

export class Launcher {
  private readonly folder = mkdtempSync(join(tmpdir(), 'plate-launcher-'));
  private readonly shells: ReturnType<typeof this.open>[] = [];
  private readonly idle: typeof this.shells = [];

  private open() {
    const process = spawn('sh', [], { env: {}, stdio: ['pipe', 'pipe', 'inherit'] });
    return { process, files: mkdtempSync(join(this.folder, 'shell-')) };
  }

  async run(argv: string[], cwd: string, env: NodeJS.ProcessEnv, input: string): Promise<Exit> {
    if (this.idle.length === 0) this.idle.push(this.shells[this.shells.push(this.open()) - 1]!);
    const shell = this.idle.pop()!;
    const [stdin, stdout, stderr] = ['in', 'out', 'err'].map((name) => join(shell.files, name)) as [
      string,
      string,
      string,
    ];
    writeFileSync(stdin, input);
    const variables = Object.entries(env).map(([name, value = '']) => `${name}=${quoted(value)}`);
    const command = [...variables, ...argv.map(quoted), `<${quoted(stdin)} >${quoted(stdout)} 2>${quoted(stderr)}`];
    shell.process.stdin.write(`cd ${quoted(cwd)} && ${command.join(' ')}; echo $?\n`);
    const code = Number(await once(shell.process.stdout, 'data'));
    const exit = { code, stdout: readFileSync(stdout, 'utf8'), stderr: readFileSync(stderr, 'utf8') };
    this.idle.push(shell);
    return exit;
  }

  close(): void {
    for (const { process } of this.shells) process.stdin.end();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
