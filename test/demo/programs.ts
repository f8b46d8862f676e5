import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { LocalGitHub } from '../github/index.js';

export interface ProgramOptions {
  cwd: string;
  /** Added to PATH and a HOME in `cwd`; nothing else is inherited, so no real token can be picked up. */
  env?: Record<string, string>;
  onLine?: (line: string) => void;
  signal?: AbortSignal;
}

/** Asynchronous, because the local GitHub shares this process. */
export function runProgram(command: string, args: string[], { cwd, env, onLine, signal }: ProgramOptions) {
  const child = spawn(command, args, {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    signal,
  });
  const lines: string[] = [];
  return new Promise<{ ok: boolean; output: string }>((resolve, reject) => {
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on('line', (line) => {
        lines.push(line);
        try {
          onLine?.(line);
        } catch (error) {
          reject(error);
        }
      });
    }
    child.on('error', reject).on('close', (status) => resolve({ ok: status === 0, output: lines.join('\n') }));
  });
}

/** Clones the default branch into an empty folder. */
export async function clone(github: LocalGitHub, cwd: string): Promise<void> {
  const { ok, output } = await runProgram('git', ['clone', '--quiet', github.cloneUrl, '.'], { cwd });
  if (!ok) throw new Error(`Could not clone ${github.cloneUrl}: ${output}`);
}
