import { Failure } from '../../core/failure.js';
import type { Agent, AgentName, AgentSettings } from './agent.js';
import { claude } from './claude.js';
import { runCli, type Cli } from './cli.js';
import { codex } from './codex.js';
import { commandAgent } from './command.js';
import { copilot } from './copilot.js';
import { gemini } from './gemini.js';
import { ensureInstalled, type InstallOptions } from './install.js';
import { scriptOf } from './release.js';

export { AGENT_NAMES, type Agent, type AgentName, type AgentSettings, type Pass, type PassResult } from './agent.js';
export type { InstallOptions, ToolCache } from './install.js';

export const CLIS: Record<AgentName, Cli> = { claude, codex, gemini, copilot };

const isSubscription = (key: string): boolean => key.trim().startsWith('sk-ant-oat');

/** Throws a `Failure` for a key that this agent cannot or may not use. It calls no provider. */
export function checkKey({ agent, providerUrl }: AgentSettings, key: string): void {
  const cli = typeof agent === 'string' ? CLIS[agent] : null;
  if (isSubscription(key) && !cli?.subscription) {
    const message = 'The model key is a Claude subscription token, which Anthropic allows only in its own tools.';
    throw new Failure('input', message, 'Use an API key, or the `claude` agent.');
  }
  // A provider of the user's own may need no key.
  if (!cli || providerUrl) return;
  const fix = `Set the model key to an API key for ${new URL(cli.providerUrl).host}.`;
  if (!key.trim()) throw new Failure('input', `${cli.title} has no model key.`, fix);
  if (/^(gh[pousr]_|github_pat_)/.test(key.trim())) {
    throw new Failure('input', 'The model key is a GitHub token, which must not be sent to a model provider.', fix);
  }
}

/**
 * Installs the chosen agent if need be; see docs/agents.md. Call it before any repository code has run, since it may
 * save to the cache. `key` is the real model key: it is looked at for its kind, and never kept or passed on.
 */
export async function prepareAgent(settings: AgentSettings, key: string, options: InstallOptions): Promise<Agent> {
  checkKey(settings, key);
  const { agent: name, trustRepository = false } = settings;
  if (typeof name !== 'string') return commandAgent(name.command, settings);
  const cli = CLIS[name];
  const release = { package: settings.package ?? cli.package, version: settings.version ?? cli.version };
  const dir = await ensureInstalled(release, options);
  const script = await scriptOf(dir, release, cli.launcher);
  const choices = { model: settings.model ?? cli.model, trustRepository, subscription: isSubscription(key) };
  return {
    name,
    model: choices.model,
    providerUrl: settings.providerUrl ?? cli.providerUrl,
    folders: [dir],
    pass: (pass) => runCli(cli, script, choices, pass),
  };
}
