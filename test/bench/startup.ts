import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { LocalGitHub } from '../github/index.js';
import { EPIC, fileEpic } from '../scenarios/epics.js';
import type { Row } from './row.js';
import { median, Shipped } from './shipped/programs.js';
import { projectWith } from './shipped/project.js';

const ROUNDS = 15;
const MOST_MS = 100;
const MOST_BYTES = 1_700_000;
/** The Node that GitHub runs an action on. */
const RUNNER_NODE = fileURLToPath(new URL('../../.tools/bin/node', import.meta.url));
const INITIALIZE = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bench', version: '1' } },
};

/** Each program's time from spawn to its first sign of life, less that of a Node that only prints a line. */
async function startUps(shipped: Shipped): Promise<Row[]> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const env = {
    ...shipped.stepEnvironment({ command: 'tick', 'github-token': 'token' }),
    ...{ GITHUB_REPOSITORY: 'acme/shop', GITHUB_API_URL: url, GITHUB_GRAPHQL_URL: url, GITHUB_SERVER_URL: url },
  };

  async function time(node: string, args: string[], expected: RegExp | 'request', input = ''): Promise<number> {
    const cwd = shipped.folder();
    const started = performance.now();
    const { child, ended } = shipped.start(args, env, cwd, node);
    if (input) child.stdin.write(input);
    const sign = expected === 'request' ? once(server, 'request') : once(child.stdout, 'data');
    const seen = await Promise.race([sign, ended.then(() => undefined)]);
    const taken = performance.now() - started;
    child.kill('SIGKILL');
    const { output } = await ended;
    if (!seen || (expected !== 'request' && !expected.test(output))) throw new Error(`${args.join(' ')}: ${output}`);
    return taken;
  }

  const programs: Record<string, Parameters<typeof time>> = {
    'a tick to its first request': [RUNNER_NODE, [shipped.action], 'request'],
    '`plate --help`': [process.execPath, [shipped.cli, '--help'], /^Usage/],
    'MCP ready': [process.execPath, [shipped.cli, 'mcp'], /serverInfo/, `${JSON.stringify(INITIALIZE)}\n`],
  };
  try {
    const rows: Row[] = [];
    for (const [name, program] of Object.entries(programs)) {
      const added: number[] = [];
      while (added.length < ROUNDS)
        added.push((await time(...program)) - (await time(program[0], ['-e', 'console.log(1)'], /1/)));
      const ms = Math.round(median(added));
      const measure = `Start-up over bare Node: ${name}`;
      rows.push({ measure, target: `${MOST_MS} ms`, measured: `${ms} ms`, met: ms <= MOST_MS });
    }
    return rows;
  } finally {
    server.close().closeAllConnections();
  }
}

/** V8's coverage report names every script that a process has loaded. */
function bytesLoaded(coverage: string, dist: string): number {
  const reports = readdirSync(coverage).map((name) => JSON.parse(readFileSync(join(coverage, name), 'utf8')));
  const urls: string[] = reports.flatMap(({ result }) => result.map(({ url }) => url));
  const paths = new Set(urls.filter((url) => url.startsWith('file:')).map((url) => fileURLToPath(url)));
  const ours = [...paths].filter((path) => path.startsWith(dist));
  if (ours.length === 0) throw new Error('The coverage report names no file of the bundle.');
  return ours.reduce((sum, path) => sum + statSync(path).size, 0);
}

/** Plays a tick, its work job, and the tick that collects the artifact and opens the pull request. */
async function loaded(shipped: Shipped): Promise<Row> {
  const github = await LocalGitHub.start({ files: projectWith(shipped.folder()) });
  const { actions, writer, tokens } = github;
  const newRun = () => (writer.dispatch('autonomy.yml'), actions.queued().at(-1)!);
  const token = { 'github-token': tokens.app };
  try {
    fileEpic(writer, [{ number: 2, traces: [3] }]);
    writer.comment(EPIC, '/plate go');
    const run = newRun();
    const { matrix } = await shipped.step({ command: 'tick', ...token }, actions.environment(run), RUNNER_NODE);
    const [{ name, order }] = JSON.parse(matrix!);
    const job = actions.startJob(run, { name: `autonomy / ${name} / work` });
    await shipped.step({ command: 'work', order, ...token }, job.environment, RUNNER_NODE);
    job.complete();

    const coverage = shipped.folder();
    await shipped.step(
      { command: 'tick', ...token },
      { ...actions.environment(newRun()), NODE_V8_COVERAGE: coverage },
      RUNNER_NODE,
    );
    if (writer.pulls().length === 0) throw new Error('The tick opened no pull request.');
    const bytes = bytesLoaded(coverage, dirname(shipped.action));
    return {
      measure: 'dist/ loaded by a tick that opens a PR',
      target: `at most ${MOST_BYTES / 1e6} MB`,
      measured: `${(bytes / 1e6).toFixed(2)} MB`,
      met: bytes <= MOST_BYTES,
    };
  } finally {
    await github.stop();
  }
}

export async function measure(): Promise<Row[]> {
  if (!existsSync(RUNNER_NODE)) throw new Error('Node 24 is missing. Run scripts/install-tools.sh first.');
  const shipped = new Shipped();
  try {
    return [...(await startUps(shipped)), await loaded(shipped)];
  } finally {
    shipped.remove();
  }
}
