import { spawn } from 'node:child_process';

export interface Command {
  argv: readonly [string, ...string[]];
  cwd: string;
  env: Record<string, string>;
  /** Standard input, which is closed afterwards. */
  input?: string;
  /** Aborting stops the process and everything that it started. */
  signal: AbortSignal;
}

export interface Exit {
  /** Null when the process was killed. */
  code: number | null;
  /** The end of standard output. */
  stdout: string;
  /** The end of standard output and error, as they arrived. */
  output: string;
}

/** A way to run code that we do not trust: the agent, setup and tests. */
export type Run = (command: Command) => Promise<Exit>;

const KEPT_CHARACTERS = 1_000_000;
/** How long a process that left its group may keep our pipes open. */
const DRAIN_MS = 2000;

/** Runs a command in its own process group. Output is captured, never echoed, so it cannot issue workflow commands. */
export const runProcess: Run = ({ argv: [file, ...args], cwd, env, input, signal }) =>
  new Promise((resolve, reject) => {
    const child = spawn(file, args, { cwd, env, detached: true });
    let stdout = '';
    let output = '';
    const killGroup = (): void => {
      try {
        if (child.pid) process.kill(-child.pid, 'SIGKILL');
      } catch {
        // The group has already gone.
      }
    };
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      stdout = (stdout + text).slice(-KEPT_CHARACTERS);
      output = (output + text).slice(-KEPT_CHARACTERS);
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_CHARACTERS);
    });
    // A command need not read its input.
    child.stdin.on('error', () => undefined).end(input);
    if (signal.aborted) killGroup();
    signal.addEventListener('abort', killGroup);
    child.on('error', reject);
    child.on('exit', () => {
      killGroup();
      setTimeout(() => {
        child.stdout.destroy();
        child.stderr.destroy();
      }, DRAIN_MS).unref();
    });
    child.on('close', (code) => {
      signal.removeEventListener('abort', killGroup);
      resolve({ code, stdout, output });
    });
  });
