import { objectOf, textOf } from '../meter/json.js';
import type { Pass } from './agent.js';
import type { Choices, Cli } from './cli.js';
import { INSTRUCTIONS } from './instructions.js';

/** Everything that reaches a network, runs on the provider, starts other agents or outlives the pass. */
const FEATURES_OFF = `plugins remote_plugin apps daemon_auto_start daemon_updates unbounded_connection_retries
  api_key_model_discovery enable_request_compression fast_mode image_generation multi_agent goals sleep_tool
  tool_suggest skill_mcp_dependency_install`.split(/\s+/);
/** Stands for the session when its id, which comes first, has scrolled out of the output. */
const LATEST = 'latest';

/** JSON's strings are TOML's too. */
const quote = (text: string): string => JSON.stringify(text);

const configOf = ({ checkout, meter }: Pass, { model, trustRepository }: Choices): string => `
model = ${quote(model)}
model_provider = "meter"
model_instructions_file = "instructions.md"
approval_policy = "never"
sandbox_mode = "danger-full-access"
allow_login_shell = false
web_search = "disabled"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", metrics_exporter = "none" }
agents.enabled = false
skills.bundled.enabled = false
projects.${quote(checkout)}.trust_level = "${trustRepository ? 'trusted' : 'untrusted'}"

[features]
hooks = ${String(trustRepository)}
${FEATURES_OFF.map((name) => `${name} = false`).join('\n')}

[model_providers.meter]
name = "meter"
base_url = ${quote(`${meter.url}/v1`)}
env_key = "PLATE_MODEL_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 1
`;

export const codex: Cli = {
  title: 'Codex',
  package: '@openai/codex',
  version: '0.182.0',
  model: 'gpt-6.1-sol',
  providerUrl: 'https://api.openai.com',

  launch: (pass, choices) => ({
    args: [
      'exec',
      ...(pass.resume ? ['resume', pass.resume === LATEST ? '--last' : pass.resume] : []),
      ...['--json', '--skip-git-repo-check'],
      // Codex otherwise waits for a person to approve each hook, and the user's setting is that approval.
      ...(choices.trustRepository ? ['--dangerously-bypass-hook-trust'] : []),
      '-',
    ],
    env: { CODEX_HOME: `${pass.home}/.codex`, PLATE_MODEL_KEY: pass.meter.key },
    files: { '.codex/config.toml': configOf(pass, choices), '.codex/instructions.md': INSTRUCTIONS },
  }),

  read(events) {
    const last = (type: string): Record<string, unknown> | undefined => events.findLast((event) => event.type === type);
    const said = events.map(({ item }) => objectOf(item)).findLast(({ type }) => type === 'agent_message');
    return {
      message: textOf(said?.text),
      session: textOf(last('thread.started')?.thread_id) || LATEST,
      finished: last('turn.completed') !== undefined,
      error: textOf(objectOf(last('turn.failed')?.error).message),
    };
  },
};
