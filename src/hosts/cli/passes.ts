import { text } from 'node:stream/consumers';
import { cacheFolder, localKit } from '../../app/kit.js';
import { parseAgent, parseCount, parsePasses } from '../../core/config/inputs.js';
import { MOST_PASSES } from '../../core/passes/marker.js';
import { iterateLines } from '../../report/iterate.js';
import { EXIT } from './exit.js';
import type { Session } from './session.js';

interface PassOptions {
  goal?: string;
  until?: string;
  agent?: string;
  model?: string;
  setup?: string;
  maxPasses?: string;
  maxTokens?: string;
  confine?: boolean;
}

function passesOf({ maxPasses }: PassOptions): number | undefined {
  return maxPasses === undefined ? undefined : parsePasses('--max-passes', maxPasses);
}

export async function iterateCommand(session: Session, options: PassOptions): Promise<void> {
  const { goal = '', until, agent, model, setup, maxTokens } = options;
  const overrides = {
    agent: agent === undefined ? undefined : parseAgent('--agent', agent),
    model,
    setup,
    max_passes: passesOf(options),
    hold_tokens: maxTokens === undefined ? undefined : parseCount('--max-tokens', maxTokens),
    confine: options.confine === false ? false : undefined,
  };
  const { iterate, localPlate } = await import('../../app/iterate.js');
  const [cwd, signal] = [process.cwd(), session.signal];
  session.doing('The agent is working');
  const plate = await localPlate(cwd);
  const report = await iterate({ cwd, goal, until, plate, overrides, kit: localKit(process.env), signal });
  session.report(report, iterateLines(report));
  if (!report.ok) session.exit(EXIT.failed);
}

export async function stopHook(session: Session, options: PassOptions): Promise<void> {
  const { answerStop } = await import('../../app/hook.js');
  const most = passesOf(options) ?? MOST_PASSES;
  const answer = await answerStop(await text(process.stdin), cacheFolder(process.env, 'turns'), most);
  session.print(JSON.stringify(answer));
}
