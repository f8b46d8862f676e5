// Starts act in host mode for one workflow run.
import { cpSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { runProgram } from '../demo/programs.js';
import type { LocalGitHub, Run } from '../github/index.js';
import { AUTONOMY, ENGINE_ACTION, ROOT, ROOT_ACTION, WORK } from '../workflows/files.js';

const TOOLS = join(ROOT, '.tools/bin');

/** What act takes for GITHUB_TOKEN. The local GitHub does not know it; job-token.mjs swaps it for the job's own. */
export const PLACEHOLDER_TOKEN = 'placeholder-for-the-job-token';

/** One line of `act --json`. */
export interface LogEntry {
  msg: string;
  level?: string;
  /** `caller/Workflow name/job`, or `Workflow name/job`. */
  job?: string;
  jobID?: string;
  jobResult?: 'success' | 'failure' | 'skipped';
  step?: string;
  raw_output?: boolean;
  /** A workflow command such as set-output, with its name and value. */
  command?: string;
  name?: string;
  arg?: string;
}

export interface ActOptions {
  /** Scratch space. */
  folder: string;
  /** What `plate/autonomy@v1` resolves to. */
  release: string;
  secrets?: Record<string, string>;
  vars?: Record<string, string>;
  env?: Record<string, string>;
}

/** Copies what we ship, with no node_modules. The one change is to spell out `$/`, which act does not know. */
export function copyRelease(to: string): string {
  cpSync(join(ROOT, 'dist'), join(to, 'dist'), { recursive: true });
  for (const path of [ROOT_ACTION, ENGINE_ACTION, AUTONOMY, WORK]) {
    const text = readFileSync(join(ROOT, path), 'utf8');
    mkdirSync(dirname(join(to, path)), { recursive: true });
    writeFileSync(join(to, path), text.replace(/uses: \$\/(\S+)/g, 'uses: plate/autonomy/$1@v1'));
  }
  return to;
}

export async function runAct(
  github: LocalGitHub,
  run: Run,
  { folder, release, secrets = {}, vars = {}, env: more = {} }: ActOptions,
  { onEntry, signal }: { onEntry: (entry: LogEntry) => void; signal: AbortSignal },
): Promise<boolean> {
  const home = mkdtempSync(join(folder, 'run-'));
  const cwd = join(home, 'checkout');
  mkdirSync(cwd);
  const checkout = 'git init -q && git remote add origin "$1" && git fetch -q "$2" "$3" && git checkout -q FETCH_HEAD';
  const fetched = await runProgram('sh', ['-c', checkout, 'sh', github.cloneUrl, github.git.directory, run.sha], {
    cwd,
  });
  if (!fetched.ok) throw new Error(`Could not check out ${run.sha}: ${fetched.output}`);
  writeFileSync(join(home, 'event.json'), JSON.stringify(run.payload));

  // The artifact and cache services are left out: as on GitHub, only a JavaScript action gets them.
  const context = Object.entries(github.actions.environment(run)).filter(([name]) => name.startsWith('GITHUB_'));
  const preload = `--import ${new URL('job-token.mjs', import.meta.url).href}`;
  const each = (flag: string, pairs: [string, string][]) =>
    pairs.flatMap(([name, value]) => [flag, `${name}=${value}`]);
  const args = [
    [run.event, '--workflows', run.path, '--eventpath', join(home, 'event.json'), '--actor', run.actor, '--json'],
    ['--platform', 'ubuntu-latest=-self-hosted', '--container-daemon-socket', '-', '--concurrent-jobs', '16'],
    ['--action-offline-mode', '--no-cache-server', '--local-repository', `plate/autonomy@v1=${release}`],
    each('--secret', Object.entries({ ...secrets, GITHUB_TOKEN: PLACEHOLDER_TOKEN })),
    each('--var', Object.entries(vars)),
    each('--env', [...context, ...Object.entries(more), ['NODE_OPTIONS', preload]]),
  ].flat();
  const env = { HOME: home, PATH: `${TOOLS}${delimiter}${process.env.PATH}`, ACT_DISABLE_VERSION_CHECK: '1' };
  const onLine = (line: string) => onEntry(line.startsWith('{') ? JSON.parse(line) : { msg: line, level: 'error' });
  return (await runProgram(join(TOOLS, 'act'), args, { cwd, env, onLine, signal })).ok;
}
