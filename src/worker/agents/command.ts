import type { Agent, AgentSettings } from './agent.js';
import { describeExit } from './cli.js';

/** Any other tool: it reads the brief on standard input and prints its final message. */
export function commandAgent(command: string, { model, providerUrl }: AgentSettings): Agent {
  return {
    name: 'command',
    model: model ?? null,
    // A default would let the agent choose, by its protocol, which provider is sent the key.
    providerUrl: providerUrl ?? null,
    folders: [],
    async pass({ run, checkout, home, env, brief, work, issue, meter, signal }) {
      const exit = await run({
        argv: ['sh', '-c', command],
        cwd: checkout,
        env: {
          ...env,
          HOME: home,
          PLATE_WORK: work,
          PLATE_ISSUE: String(issue ?? ''),
          PLATE_MODEL: model ?? '',
          PLATE_MODEL_URL: meter.url,
          PLATE_MODEL_KEY: meter.key,
        },
        input: brief,
        signal,
      });
      const failure = exit.code === 0 ? null : describeExit("The agent's command", exit);
      return { message: exit.stdout.trim(), session: null, failure, transcript: exit.output };
    },
  };
}
