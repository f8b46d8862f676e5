import { AGENT_NAMES } from '../../core/config/worker-options.js';
import type { Meter } from '../meter/meter.js';
import type { Run } from '../process.js';

export { AGENT_NAMES };
export type AgentName = (typeof AGENT_NAMES)[number];

export interface AgentSettings {
  agent: AgentName | { command: string };
  model?: string;
  providerUrl?: string;
  /** An exact version, in place of the pinned one. */
  version?: string;
  /** An npm package with the same layout, in place of the maker's. */
  package?: string;
  /** Lets the CLI load the repository's own hooks, MCP servers and settings. */
  trustRepository?: boolean;
}

/** One run of an agent, from a brief to its final message. */
export interface Pass {
  /** Must be able to write `checkout` and `home`, read the agent's `folders` and reach the meter's port. */
  run: Run;
  checkout: string;
  /** An empty folder outside the checkout, kept between the passes of one work item. */
  home: string;
  /** The base environment. It must hold no secret: the agent's shell inherits it. */
  env: Record<string, string>;
  brief: string;
  /** The kind of work, such as `build` or `review`. */
  work: string;
  issue: number | null;
  meter: Pick<Meter, 'url' | 'key'>;
  /** The previous pass's `session`, to go on with its conversation. */
  resume?: string | null;
  signal: AbortSignal;
}

export interface PassResult {
  /** The agent's final message. It is no evidence of anything. */
  message: string;
  /** Null where there is nothing to resume, so that the next pass needs the whole brief. */
  session: string | null;
  /** Why the agent did not finish. Look at the signal and at `meter.stopped()` first: they know the cause. */
  failure: string | null;
  /** The end of everything it printed. */
  transcript: string;
}

export interface Agent {
  name: AgentName | 'command';
  model: string | null;
  /** For the meter. */
  providerUrl: string | null;
  /** What must be readable to run it, besides the engine's own Node. */
  folders: string[];
  pass(pass: Pass): Promise<PassResult>;
}
