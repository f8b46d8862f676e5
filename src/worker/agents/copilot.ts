import { objectOf, textOf, type Json } from '../meter/json.js';
import { OUTPUT_LIMIT, type Cli } from './cli.js';

/** It offers `apply_patch` to some models, and `create` and `edit` to the others. */
const TOOLS = 'bash,read_bash,stop_bash,apply_patch,create,edit';
/** Copilot's help asks for Responses with OpenAI's reasoning models; everything else speaks Chat Completions. */
const RESPONSES_MODEL = /^(gpt-([5-9]|\d\d)|o\d)/;

/** OpenAI's reasoning models read files through the shell, as they do in Codex. */
const toolsFor = (model: string): string => (RESPONSES_MODEL.test(model) ? TOOLS : `${TOOLS},view`);

export const copilot: Cli = {
  title: 'Copilot CLI',
  package: '@github/copilot',
  version: '1.0.102',
  model: 'gpt-6.1-sol',
  providerUrl: 'https://api.openai.com',

  launch: ({ home, meter, resume }, { model, trustRepository }) => ({
    args: [
      ...['--output-format', 'json', '--allow-all', '--no-ask-user'],
      ...['--no-auto-update', '--disable-builtin-mcps', '--disable-client-telemetry'],
      // A list of tools would hide those of the repository's MCP servers.
      ...(trustRepository ? ['--trust-folder'] : ['--no-custom-instructions', `--available-tools=${toolsFor(model)}`]),
      ...(resume ? [`--resume=${resume}`] : []),
    ],
    env: {
      COPILOT_HOME: `${home}/.copilot`,
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_MODEL: model,
      COPILOT_PROVIDER_BASE_URL: `${meter.url}/v1`,
      COPILOT_PROVIDER_API_KEY: meter.key,
      COPILOT_PROVIDER_WIRE_API: RESPONSES_MODEL.test(model) ? 'responses' : 'completions',
      COPILOT_PROVIDER_MAX_OUTPUT_TOKENS: OUTPUT_LIMIT,
    },
    files: { '.copilot/settings.json': JSON.stringify({ includeCoAuthoredBy: false }) },
  }),

  read(events) {
    const last = (type: string): Json => events.findLast((event) => event.type === type) ?? {};
    return {
      message: textOf(objectOf(last('assistant.message').data).content),
      session: textOf(last('result').sessionId),
      finished: last('result').exitCode === 0,
      error: textOf(objectOf(last('session.error').data).message),
    };
  },
};
