import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { traceBrief } from '../../src/report/brief.js';
import { continuationBrief } from '../../src/report/passes.js';
import { runCli } from '../../src/worker/agents/cli.js';
import { AGENT_NAMES, type Agent, type AgentName, CLIS, prepareAgent } from '../../src/worker/agents/index.js';
import { scriptOf } from '../../src/worker/agents/release.js';
import { runProcess } from '../../src/worker/process.js';
import type { Turn } from '../model/script.js';
import { startModel, steps } from '../model/server.js';
import type { Row } from './row.js';
import { PLAIN } from './shipped/plain-agents.js';

const TOOLS = fileURLToPath(new URL('../../.tools/agents', import.meta.url));
const TASK = 'Add gift cards.';

/** Gives each brief as one pass of a conversation, in a new repository and HOME, and returns each pass's request. */
async function converse(pass: Agent['pass'], ...briefs: string[]): Promise<{ turn: Turn; tokens: number }[]> {
  const root = mkdtempSync(join(tmpdir(), 'plate-bench-'));
  const [checkout, home] = [join(root, 'checkout'), join(root, 'home')];
  mkdirSync(home);
  execFileSync('git', ['init', '--quiet', checkout]);
  const model = await startModel(steps({ say: 'Done.' }));
  // The scripted model refuses to be a proxy, so whatever else a CLI tries to reach stays on this machine.
  const env = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1' };
  const base = { run: runProcess, checkout, home, env, meter: model, work: 'build', issue: 1 };
  try {
    const requests = [];
    let resume: string | null = null;
    for (const brief of briefs) {
      const { failure, session } = await pass({ ...base, brief, resume, signal: AbortSignal.timeout(300_000) });
      if (failure) throw new Error(failure);
      resume = session;
      const at = model.turns.findLastIndex(({ tools }) => tools.length > 0);
      requests.push({ turn: model.turns[at]!, tokens: model.billed[at]!.input });
    }
    return requests;
  } finally {
    model.close();
    rmSync(root, { recursive: true, force: true });
  }
}

/** The share of a request that a later one starts with, in the order in which providers cache: tools, then text. */
function repeated(earlier: Turn, later: Turn): number {
  const [first, second] = [earlier, later].map(({ body, text }) => JSON.stringify(body.tools ?? []) + text);
  const differs = first!.split('').findIndex((character, at) => character !== second![at]);
  return differs === -1 ? 1 : differs / first!.length;
}

async function rowOf(name: AgentName): Promise<Row> {
  const cli = CLIS[name];
  const agent = await prepareAgent({ agent: name }, 'a-dummy-key', { tools: TOOLS });
  const script = await scriptOf(agent.folders[0]!, cli, cli.launcher);
  const choices = { model: cli.model, trustRepository: false, subscription: false };
  const brief = traceBrief(TASK, new Map(), ['npm test']);

  const [plain] = await converse((pass) => runCli({ ...cli, launch: PLAIN[name] }, script, choices, pass), TASK);
  const [first, next] = await converse(agent.pass, brief, continuationBrief({ number: 1, limit: 3, reassess: false }));
  const share = first!.tokens / plain!.tokens;
  const kept = repeated(first!.turn, next!.turn);
  const percent = (part: number) => `${Math.round(part * 100)}%`;
  return {
    measure: `Fixed prompt overhead, brief included: ${cli.title}`,
    target: 'half of its default, and a prefix that the next pass keeps',
    measured: `${first!.tokens} of ${plain!.tokens} tokens (${percent(share)}); ${percent(kept)} kept`,
    met: share <= 0.5 && kept === 1,
  };
}

export async function measure(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const name of AGENT_NAMES) rows.push(await rowOf(name));
  return rows;
}
