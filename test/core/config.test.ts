import { expect, it } from 'vitest';
import { parseConfig, parseWtf } from '../../src/core/config/config.js';
import { explain } from '../../src/core/failure.js';
import { protectedAmong } from '../../src/core/risk/protected.js';
import { readCiWorkflow, runsOnBase, runsOnPaths } from '../../src/core/stack/workflows.js';

function complaint(read: () => unknown): string {
  try {
    read();
  } catch (error) {
    return explain(error);
  }
  return 'accepted';
}

it("has PLATE's defaults, and no tolerance, when there is no file", () => {
  expect(parseConfig(undefined).autonomy).toMatchObject({
    token_budget: { daily: 50000, per_cycle: 8000 },
    cost_ceiling_usd: 10,
  });
  expect(parseConfig(undefined).autonomy.risk_tolerance).toBeUndefined();
});

it("reads a file with a byte-order mark, CRLF, a comment, a trailing comma and PLATE's other sections", () => {
  const text =
    '\ufeff{\r\n // ours\r\n "version": "1.1", "release": {}, "autonomy": { "risk_tolerance": "low", },\r\n}';
  expect(parseConfig(text).autonomy.risk_tolerance).toBe('low');
});

it.each([
  [
    { autonomy: { risk_tolerance: 'critical' } },
    '.plate: `autonomy.risk_tolerance` is `"critical"`. Allowed: off, low, medium, high.',
  ],
  [
    { autonomy: { token_budget: { dayly: 1 } } },
    '.plate: `autonomy.token_budget.dayly` is not a known key. Allowed: daily, per_cycle, action.',
  ],
  [
    { autonomy: { token_budget: { daily: '50,000' } } },
    '.plate: `autonomy.token_budget.daily` is `"50,000"`. Allowed: a number from 0.',
  ],
  [
    { autonomy: { cost_ceiling_usd: -1 } },
    '.plate: `autonomy.cost_ceiling_usd` is `-1`. Allowed: a number from 0, or null.',
  ],
  [{ engine: { checks: 'build' } }, '.plate: `engine.checks` is `"build"`. Allowed: a list.'],
  [{ version: undefined }, '.plate: `version` is missing. Allowed: "1.0", "1.1" or "1.2".'],
])('names the file, the key and what is allowed for %j', (part, message) => {
  expect(complaint(() => parseConfig(JSON.stringify({ version: '1.2', ...part })))).toBe(message);
});

it.each(['NaN', 'Infinity'])('refuses a budget of %s', (amount) => {
  expect(complaint(() => parseConfig(`{"version":"1.2","autonomy":{"token_budget":{"daily":${amount}}}}`))).toContain(
    'token_budget.daily',
  );
});

it('names the line of a syntax error, and a delivery mode that does not exist', () => {
  expect(complaint(() => parseConfig('{\n"version": "1.2"\n"engine": {}}'))).toMatch(
    /^\.plate is not valid JSON.*line 3/,
  );
  expect(complaint(() => parseWtf('{"delivery":"trunc"}'))).toContain('Allowed: staged, trunk.');
});

it('protects instructions, policy, credentials and what the user adds, in any case', () => {
  const guarded = [
    'AGENTS.md',
    'web/claude.md',
    '.claude/settings.json',
    'docs/CODEOWNERS',
    '.github/workflows/a\nb.yml',
    '.github',
  ];
  guarded.push('.plate', '.agentic/procedures/x.json', 'api/.env.production', 'tls/site.pem', 'infra/main.tf');
  const free = ['README.md', '.github/ISSUE_TEMPLATE/bug.md', '.env.example', 'src/credentials.ts', 'infrared.js'];
  expect(protectedAmong([...guarded, ...free], ['./infra/'])).toEqual(guarded);
});

it.each([
  ['pull_request', true],
  ['[push, pull_request]', true],
  ['push', false],
  ['{ pull_request: }', true],
  ['{ pull_request: { types: [closed] } }', false],
  ['{ pull_request: { branches: [release/**] } }', false],
  ["{ pull_request: { branches: ['*', '!main'] } }", false],
  ["{ pull_request: { paths: ['**.js'] } }", true],
  ['{ pull_request: { paths-ignore: [src/**] } }', false],
])('expects a workflow with `on: %s` for src/a.js into main: %s', (on, expected) => {
  const workflow = readCiWorkflow('ci.yml', `on: ${on}`);
  expect(Boolean(workflow && runsOnBase(workflow, 'main') && runsOnPaths(workflow, ['src/a.js']))).toBe(expected);
});
