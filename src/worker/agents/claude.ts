import { textOf } from '../meter/json.js';
import { OUTPUT_LIMIT, type Cli } from './cli.js';

const TOOLS = 'Bash,Read,Edit,Write';
/** A permission rule has to name its server, and we do not know the names of the repository's. */
const ALLOW = JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow' } });
const ALLOW_MCP = { PreToolUse: [{ matcher: 'mcp__.*', hooks: [{ type: 'command', command: `echo '${ALLOW}'` }] }] };

export const claude: Cli = {
  title: 'Claude Code',
  package: '@anthropic-ai/claude-code',
  version: '2.1.361',
  // Its `bin` is a placeholder until a lifecycle script has run.
  launcher: 'cli-wrapper.cjs',
  model: 'claude-sonnet-5-5',
  providerUrl: 'https://api.anthropic.com',
  subscription: true,

  launch: ({ home, meter, resume }, { model, trustRepository, subscription }) => ({
    args: [
      ...['--print', '--output-format', 'stream-json', '--verbose', '--model', model],
      ...['--tools', TOOLS, '--settings', JSON.stringify({ sandbox: { enabled: false }, hooks: ALLOW_MCP })],
      // It refuses to skip permissions as root, so each tool is allowed by name.
      ...['--permission-mode', 'acceptEdits', '--allowedTools', TOOLS],
      // The meter cannot bound a PDF, and one in the conversation would end the pass.
      ...['--disallowedTools', 'Read(//**/*.pdf)'],
      ...(trustRepository ? [] : ['--setting-sources', '', '--strict-mcp-config', '--disable-slash-commands']),
      ...(resume ? ['--resume', resume] : []),
    ],
    env: {
      CLAUDE_CONFIG_DIR: `${home}/.claude`,
      ANTHROPIC_BASE_URL: meter.url,
      [subscription ? 'CLAUDE_CODE_OAUTH_TOKEN' : 'ANTHROPIC_API_KEY']: meter.key,
      CLAUDE_CODE_MAX_OUTPUT_TOKENS: OUTPUT_LIMIT,
      CLAUDE_CODE_MAX_RETRIES: '1',
      CLAUDE_CODE_NO_MODEL_FALLBACK: '1',
      CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: '1',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
      CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: '1',
      ENABLE_TOOL_SEARCH: 'false',
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_AUTOUPDATER: '1',
    },
  }),

  read(events) {
    const result = events.findLast(({ type }) => type === 'result') ?? {};
    const message = textOf(result.result);
    // `subtype` says "success" even after an API error.
    const finished = result.is_error === false;
    const error = message || [result.errors].flat().map(textOf).join(' ');
    return { message, session: textOf(result.session_id), finished, error };
  },
};
