import type { AgentName } from '../../../src/worker/agents/index.js';
import type { Cli } from '../../../src/worker/agents/cli.js';

/** Each CLI as it comes: unattended, pointed at a model, with telemetry and updates off, and nothing else set. */
export const PLAIN: Record<AgentName, Cli['launch']> = {
  claude: ({ meter }, { model }) => ({
    args: ['--print', '--output-format', 'stream-json', '--verbose', '--model', model],
    env: { ANTHROPIC_BASE_URL: meter.url, ANTHROPIC_API_KEY: meter.key, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
  }),
  codex: ({ meter }, { model }) => ({
    args: ['exec', '--json', '-'],
    env: { MODEL_KEY: meter.key },
    files: {
      '.codex/config.toml': `
        model = "${model}"
        model_provider = "scripted"
        check_for_update_on_startup = false
        analytics.enabled = false
        otel.metrics_exporter = "none"
        features = { plugins = false, remote_plugin = false, daemon_auto_start = false }
        model_providers.scripted = { name = "scripted", base_url = "${meter.url}/v1", env_key = "MODEL_KEY" }`,
    },
  }),
  gemini: ({ meter }, { model }) => ({
    args: ['--output-format', 'stream-json', '--model', model, '--approval-mode', 'yolo', '--skip-trust'],
    env: { GOOGLE_GEMINI_BASE_URL: meter.url, GEMINI_API_KEY: meter.key },
    files: {
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
      }),
    },
  }),
  copilot: ({ meter }, { model }) => ({
    args: ['--output-format', 'json', '--allow-all', '--no-auto-update'],
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_MODEL: model,
      COPILOT_PROVIDER_BASE_URL: `${meter.url}/v1`,
      COPILOT_PROVIDER_API_KEY: meter.key,
      COPILOT_PROVIDER_WIRE_API: 'responses',
    },
  }),
};
