import { objectOf, textOf } from '../meter/json.js';
import type { Cli } from './cli.js';
import { INSTRUCTIONS } from './instructions.js';

const EXCLUDED_TOOLS = `google_web_search web_fetch enter_plan_mode invoke_agent list_directory glob grep_search
  list_background_processes read_background_output write_todos`.split(/\s+/);

/** An empty list would allow every server. */
const NO_SERVER = 'plate-allows-none';

const settingsOf = (trustRepository: boolean): object => ({
  security: { auth: { selectedType: 'gemini-api-key' } },
  general: {
    enableAutoUpdate: false,
    enableAutoUpdateNotification: false,
    maxAttempts: 2,
    topicUpdateNarration: false,
  },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  tools: { sandbox: false, exclude: EXCLUDED_TOOLS, useRipgrep: false, shell: { enableInteractiveShell: false } },
  context: { includeDirectoryTree: false },
  experimental: { enableAgents: false },
  advanced: { ignoreLocalEnv: true, autoConfigureMemory: false },
  skills: { enabled: trustRepository },
  hooksConfig: { enabled: trustRepository },
});

export const gemini: Cli = {
  title: 'Gemini CLI',
  package: '@google/gemini-cli',
  version: '0.72.0',
  model: 'gemini-3.8-flash',
  providerUrl: 'https://generativelanguage.googleapis.com',

  launch: ({ home, meter, resume }, { model, trustRepository }) => ({
    // `--skip-trust` lets tools run, but takes effect too late for the repository's settings to load.
    args: [
      ...['--output-format', 'stream-json', '--model', model, '--approval-mode', 'yolo', '--skip-trust'],
      ...(trustRepository ? [] : ['--allowed-mcp-server-names', NO_SERVER]),
      ...(resume ? ['--resume', resume] : []),
    ],
    env: {
      GOOGLE_GEMINI_BASE_URL: meter.url,
      GEMINI_API_KEY: meter.key,
      GEMINI_SYSTEM_MD: `${home}/.gemini/system.md`,
      GEMINI_SANDBOX: 'false',
      GEMINI_CLI_NO_RELAUNCH: 'true',
      ...(trustRepository && { GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
    },
    files: { '.gemini/settings.json': JSON.stringify(settingsOf(trustRepository)), '.gemini/system.md': INSTRUCTIONS },
  }),

  read(events) {
    const result = events.findLast(({ type }) => type === 'result') ?? {};
    const afterTools = events.slice(events.findLastIndex(({ type }) => type === 'tool_result') + 1);
    const said = afterTools.filter(({ type, role }) => type === 'message' && role === 'assistant');
    return {
      message: said.map(({ content }) => textOf(content)).join(''),
      // The id comes first, and may have scrolled out of the output.
      session: textOf(events.find(({ type }) => type === 'init')?.session_id) || 'latest',
      finished: result.status === 'success',
      error: textOf(objectOf(result.error).message),
    };
  },
};
