import { HARD_CAP, MOST_PASSES } from '../passes/marker.js';

const text = { type: 'string', minLength: 1 } as const;
const names = { type: 'array', items: text } as const;
const rate = { type: 'number', minimum: 0 } as const;
const minutes = { type: 'number', minimum: 0.01, maximum: 330 } as const;

export const AGENT_NAMES = ['claude', 'codex', 'gemini', 'copilot'] as const;

export const agentOptions = {
  agent: {
    title: `${AGENT_NAMES.join(', ')} or { "command": "…" }`,
    anyOf: [
      { enum: AGENT_NAMES },
      { type: 'object', additionalProperties: false, required: ['command'], properties: { command: text } },
    ],
    description: '`claude`, `codex`, `gemini`, `copilot` or `{ "command": "…" }`. Nothing is built without one.',
  },
  agent_version: {
    title: 'an exact version, such as 1.2.3',
    type: 'string',
    pattern: '^\\d+\\.\\d+\\.\\d+(-[\\w.-]+)?$',
    description: "An exact version of the agent's CLI, in place of the pinned one.",
  },
  agent_package: { ...text, description: "An npm package laid out like the agent's own, to install in its place." },
  model: { ...text, description: "The model, in place of the agent's default." },
  provider_url: {
    title: 'an http or https URL',
    type: 'string',
    pattern: '^https?://\\S+$',
    description: 'Where the meter sends requests, and the model key. A `command` agent has no provider without it.',
  },
  prices: {
    type: 'object',
    additionalProperties: {
      type: 'object',
      additionalProperties: false,
      required: ['input', 'output'],
      properties: { input: rate, output: rate, cacheRead: rate, cacheWrite: rate },
    },
    description:
      'Dollars for a million tokens, by model: `input`, `output`, and optionally `cacheRead` and `cacheWrite`.',
  },
  meter_allow: { ...names, description: 'Request fields and tool types that the meter lets through on your word.' },
  trust_repository: {
    type: 'boolean',
    default: false,
    description: "Let the agent's CLI load the repository's hooks, MCP servers and settings.",
  },
  max_passes: {
    type: 'integer',
    minimum: 0,
    maximum: HARD_CAP,
    default: MOST_PASSES,
    description: 'The most further passes that an agent may ask for. Unless it asks, it has 3.',
  },
  pass_minutes: { ...minutes, default: 30, description: 'The time limit for one pass of the agent.' },
} as const;

export const testOptions = {
  setup: { ...text, description: 'Prepares a fresh checkout, such as `npm ci`.' },
  test: { ...text, description: 'Runs the tests. Nothing is built without it, or `tests_by_path`.' },
  junit: { ...text, description: 'The path or glob of the JUnit reports that `test` writes.' },
  tests_by_path: {
    type: 'array',
    items: {
      type: 'object',
      additionalProperties: false,
      required: ['paths', 'test'],
      properties: { paths: { ...names, minItems: 1, title: 'one or more paths or globs' }, test: text, junit: text },
    },
    description: 'Entries of `paths`, `test` and `junit`. A change runs those of its paths, and `test` for any other.',
  },
  test_minutes: { ...minutes, default: 20, description: 'The time limit for one run of `setup` or of a test command.' },
} as const;

export const confinementOptions = {
  confine: { type: 'boolean', default: true, description: '`false` runs the agent, setup and tests unconfined.' },
  env: { ...names, default: [], description: 'Variables that the agent, setup and tests may see.' },
  hosts: { ...names, default: [], description: "Hosts that they may reach, besides the machine's package registries." },
  ports: {
    type: 'array',
    items: { type: 'integer', minimum: 1024, maximum: 65535 },
    default: [],
    description: "Ports on the machine's 127.0.0.1 that they may reach.",
  },
  readable: { ...names, default: [], description: 'Files and folders that they may read, besides the toolchain.' },
} as const;
