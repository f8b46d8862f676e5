// BENCH_FEATURES=regex times only the features that it matches.
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { clone } from '../demo/programs.js';
import type { LocalGitHub } from '../github/index.js';
import type { Row } from './row.js';
import { Shipped } from './shipped/programs.js';
import { repositoryOf, SIZES } from './shipped/repositories.js';

const MOST = { seconds: 10, requests: 100 };
/** The CLI's exit code for a report that asks for a person. */
const NEEDS_PERSON = 3;

const PROCEDURES = readdirSync(new URL('../../procedures', import.meta.url)).map((file) => file.replace('.json', ''));
const COMMANDS = [
  ...['init --dry-run', 'doctor', 'plan 1 --json', 'go 1', 'autonomy status', 'autonomy run --dry-run'],
  ...['health', 'next', 'costs', 'procedures list', ...PROCEDURES.map((id) => `procedures run ${id}`)],
];
const ARGUMENTS = {
  plate_autonomy_run_cycle: { dry_run: true },
  plate_autonomy_run_procedure: { proc_id: 'release-readiness-scan' },
  plate_plan_epic: { idea: 'Gift cards', dry_run: true },
};
const STEPS = {
  status: { command: 'status' },
  'tick, dry run': { command: 'tick', 'dry-run': 'true' },
  'tick, one procedure': { command: 'tick', 'build-epics': 'false', procedure: 'release-readiness-scan' },
};

interface Cost {
  seconds: number;
  requests: number;
  /** Of git objects, as the engine stored them. */
  bytes: number;
}

function objectBytes(folder: string): number {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const objects = paths.filter((path) => /plate\/.*objects\/.*(\.pack|[0-9a-f]{38})$/.test(path));
  return objects.reduce((sum, path) => sum + statSync(join(folder, path)).size, 0);
}

/** Every feature starts cold, as on a fresh runner: the engine has fetched nothing yet. */
async function costsOn(github: LocalGitHub, shipped: Shipped): Promise<Map<string, Cost>> {
  const [costs, only] = [new Map<string, Cost>(), new RegExp(process.env.BENCH_FEATURES ?? '')];
  const cwd = shipped.folder();
  await clone(github, cwd);
  const state = join(cwd, '.git');
  const env = github.environment(github.tokens.admin);

  async function time(name: string, action: () => Promise<unknown>): Promise<void> {
    if (!only.test(name)) return;
    rmSync(join(state, 'plate'), { recursive: true, force: true });
    github.traffic.reset();
    const started = performance.now();
    await action();
    const seconds = (performance.now() - started) / 1000;
    costs.set(name, { seconds, requests: github.traffic.counts.requests, bytes: objectBytes(state) });
    console.error(`  ${name}: ${describe(costs.get(name)!)}`);
  }

  for (const line of COMMANDS) {
    await time(`\`plate ${line}\``, async () => {
      const { code, output } = await shipped.start([shipped.cli, ...line.split(' ')], env, cwd).ended;
      if (code !== 0 && code !== NEEDS_PERSON) throw new Error(`plate ${line} exited with ${code}:\n${output}`);
    });
  }

  async function withMcp<T>(use: (client: Client) => Promise<T>): Promise<T> {
    const client = new Client({ name: 'bench', version: '1' });
    const launch = { command: process.execPath, args: [shipped.cli, 'mcp'], cwd, env: { HOME: cwd, ...env } };
    await client.connect(new StdioClientTransport(launch));
    return use(client).finally(() => client.close());
  }
  for (const { name } of (await withMcp((client) => client.listTools())).tools) {
    await withMcp((client) =>
      time(`MCP \`${name}\``, async () => {
        const { isError, content } = await client.callTool(
          { name, arguments: ARGUMENTS[name] ?? {} },
          { timeout: 600_000 },
        );
        if (isError) throw new Error(`${name} failed: ${JSON.stringify(content)}`);
      }),
    );
  }

  for (const [name, inputs] of Object.entries(STEPS)) {
    github.writer.dispatch('autonomy.yml');
    const runner = {
      ...github.actions.environment(github.actions.queued().at(-1)!),
      RUNNER_TEMP: join(state, 'plate'),
    };
    await time(`Action: ${name}`, () => shipped.step({ ...inputs, 'github-token': github.tokens.app }, runner));
  }
  return costs;
}

const describe = ({ seconds, requests, bytes }: Cost) =>
  `${seconds.toFixed(1)} s, ${requests} requests${bytes < 50_000 ? '' : `, ${(bytes / 1e6).toFixed(1)} MB fetched`}`;

export async function measure(): Promise<Row[]> {
  const shipped = new Shipped();
  async function on(size: (typeof SIZES)['small']): Promise<Map<string, Cost>> {
    const github = await repositoryOf(size, shipped.folder());
    return costsOn(github, shipped).finally(() => github.stop());
  }
  try {
    const [small, large] = [await on(SIZES.small), await on(SIZES.large)];
    return [...large].map(([name, cost]) => ({
      measure: name,
      target: `large: ${MOST.seconds} s, ${MOST.requests} requests`,
      measured: `small: ${describe(small.get(name)!)}; large: ${describe(cost)}`,
      met: cost.seconds <= MOST.seconds && cost.requests <= MOST.requests,
    }));
  } finally {
    shipped.remove();
  }
}
