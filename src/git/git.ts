import { spawn } from 'node:child_process';
import { devNull } from 'node:os';
import { Failure } from '../core/failure.js';
import { quote } from '../core/text.js';

export interface GitOptions {
  env?: Record<string, string>;
  input?: string;
}

export interface GitExit {
  ok: boolean;
  stdout: string;
  stderr: string;
}

export const AUTHOR = { name: 'github-actions[bot]', email: '41898282+github-actions[bot]@users.noreply.github.com' };

/** What git needs from the machine to run and to reach the network. */
const INHERITED = /^(PATH|SYSTEMROOT|TMPDIR|(HTTPS?|NO|ALL)_PROXY|GIT_(SSL_CA\w+|EXEC_PATH)|SSL_CERT_\w+)$/i;

/** Nobody's configuration applies: no hook, credential helper or rewritten URL can change what we do or whom we act as. */
function environment(): Record<string, string> {
  const inherited = Object.entries(process.env).filter((entry): entry is [string, string] => INHERITED.test(entry[0]));
  return {
    ...Object.fromEntries(inherited),
    LC_ALL: 'C',
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_TERMINAL_PROMPT: '0',
    GIT_HTTP_LOW_SPEED_LIMIT: '1',
    GIT_HTTP_LOW_SPEED_TIME: '60',
    ...Object.fromEntries(
      ['AUTHOR', 'COMMITTER'].flatMap((role) => [
        [`GIT_${role}_NAME`, AUTHOR.name],
        [`GIT_${role}_EMAIL`, AUTHOR.email],
      ]),
    ),
  };
}

const SETTINGS = [
  `core.hooksPath=${devNull}`,
  'core.fsmonitor=false',
  'gc.auto=0',
  'maintenance.auto=false',
  'safe.directory=*',
];

/** git gets a process group of its own: a terminal's Ctrl-C must not cut off the commands that save the work. */
export function tryGit(cwd: string, args: readonly string[], { env, input }: GitOptions = {}): Promise<GitExit> {
  return new Promise((resolve, reject) => {
    const child = spawn('git', [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], {
      cwd,
      env: { ...environment(), ...env },
      detached: process.platform !== 'win32',
    });
    let [stdout, stderr] = ['', ''];
    child.stdout.setEncoding('utf8').on('data', (text: string) => (stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
    child.stdin.on('error', () => undefined).end(input);
    child.on('error', ({ message }) => {
      reject(
        new Failure('unavailable', `git cannot be run in ${quote(cwd)}: ${message}.`, 'Check that it is installed.'),
      );
    });
    child.on('close', (code) => {
      resolve({ ok: code === 0, stdout, stderr });
    });
  });
}

/** The output of a git command that must succeed, without its last newline. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  const { ok, stdout, stderr } = await tryGit(cwd, args, options);
  if (!ok) throw new Failure('unavailable', `git ${args[0] ?? ''} failed: ${quote(stderr, 300)}.`);
  return stdout.replace(/\n$/, '');
}

/** The paths that a command lists with `-z`. */
export async function gitPaths(cwd: string, args: readonly string[], options?: GitOptions): Promise<string[]> {
  return (await git(cwd, args, options)).split('\0').filter(Boolean);
}
