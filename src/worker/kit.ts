import type { Engine } from '../core/config/config.js';
import { explain, Failure } from '../core/failure.js';
import { type Agent, type AgentName, type InstallOptions, prepareAgent } from './agents/index.js';

/** What a host lends the worker. */
export interface Kit extends Pick<InstallOptions, 'tools' | 'cache'> {
  /** The model key, where it was given by name. */
  key?: string;
  /** Variables among which a provider's usual one may stand in for it. */
  keys?: Readonly<Record<string, string | undefined>>;
  /** The host's other secrets, which must reach no agent and no result. */
  secrets: readonly string[];
  /** Whether bubblewrap may be installed on this machine. */
  administers: boolean;
  /** What has already gone wrong in preparing the machine. */
  broken?: Failure;
}

/** What stopped work through no fault of its own. It costs no attempt. */
export class Fault extends Failure {
  constructor(message: string, fix: string) {
    super('unavailable', message, fix);
  }
}

/** Runs a step whose failure could only be the machine's or the settings'. */
export async function orFault<T>(step: () => Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    throw error instanceof Failure ? new Fault(error.message, error.fix) : new Fault(explain(error), '');
  }
}

const USUAL_KEYS: Record<AgentName, string[]> = {
  claude: ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'],
  codex: ['CODEX_API_KEY', 'OPENAI_API_KEY'],
  gemini: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
  copilot: ['COPILOT_PROVIDER_API_KEY', 'OPENAI_API_KEY'],
};

/** A provider's own variable is never sent to some other URL. */
export function keyFor({ key, keys = {} }: Kit, { agent, provider_url: url }: Engine): string {
  const usual = typeof agent === 'string' && !url ? USUAL_KEYS[agent] : [];
  return key || (usual.map((name) => keys[name]).find(Boolean) ?? '');
}

/** The agent that the settings name, installed if need be. Call it before any repository code has run. */
export async function hire(kit: Kit, engine: Engine): Promise<Agent> {
  if (!engine.agent) throw new Failure('input', 'No agent is set.', 'Set `engine.agent` in `.plate`.');
  const settings = {
    agent: engine.agent,
    model: engine.model,
    providerUrl: engine.provider_url,
    version: engine.agent_version,
    package: engine.agent_package,
    trustRepository: engine.trust_repository,
  };
  return prepareAgent(settings, keyFor(kit, engine), kit).catch((error: unknown) => {
    if (!(error instanceof Failure) || error.kind !== 'input' || keyFor(kit, engine)) throw error;
    const where = kit.keys ? 'the variable `PLATE_MODEL_KEY`' : "the workflow's `model-key`";
    throw new Failure('input', error.message, `${error.fix} The key comes from ${where}.`);
  });
}
