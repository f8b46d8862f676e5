import { expect, it } from 'vitest';
import { hasAutonomy, parseConfig } from '../../src/core/config/config.js';

const json = (file: object) => JSON.stringify({ version: '1.2', ...file }, null, 2);
const TIDY = json({ autonomy: { risk_tolerance: 'medium', token_budget: { daily: 9, action: 'pause' } } });
const YAML =
  '# Ours\nautonomy:\n  risk_tolerance: "medium" # for now\n  token_budget:\n    daily: 9\n    action: pause\n';

it.each([
  ['other case', TIDY.replace('medium', 'Medium').replace('pause', ' PAUSE')],
  ['a byte-order mark and CRLF', `\ufeff${TIDY.replaceAll('\n', '\r\n')}`],
  ['a trailing comma', TIDY.replace('"pause"', '"pause",')],
  ['unquoted keys at the margin', `{\nversion: '1.2',\nautonomy: ${JSON.stringify(JSON.parse(TIDY).autonomy)}}`],
  ['YAML', YAML],
  ['YAML with a bare version, a byte-order mark and CRLF', `\ufeffversion: 1.2\n${YAML}`.replaceAll('\n', '\r\n')],
])('reads the same settings from a file with %s', (_, text) => {
  expect(parseConfig(text)).toEqual(parseConfig(TIDY));
});

it("reads YAML's `off` as a word, and forgives the case of an agent", () => {
  const { autonomy, engine } = parseConfig('autonomy:\n  risk_tolerance: off\nengine:\n  agent: Claude');
  expect([autonomy.risk_tolerance, engine.agent]).toEqual(['off', 'claude']);
});

it.each([
  [Buffer.from(`\ufeff${TIDY}`, 'utf16le').toString(), '.plate is UTF-16'],
  [' \r\n', '.plate is empty'],
  ['autonomy:\n\tenabled: true', /not valid YAML: Tabs.*line 2/],
  ['{ “version”: “1.2” }', /not valid JSON.*“.*line 1/],
  [json({ Autonomy: {} }), '`Autonomy` is not a section'],
  [json({ token_budget: { daily: 1 } }), '`token_budget` is at the top level'],
  [json({ engine: { agent: 'clod' } }), /^\.plate: `engine.agent` is `"clod"`\.$/],
  [
    json({ autonomy: { enabled: 'no', risk: 'low' }, engine: { max_parallel: 0 } }),
    /3 errors: `autonomy.risk` is not a known key.*`autonomy.enabled`.*true or false.*`engine.max_parallel`/,
  ],
  [
    json({ extensions: { installed: { thrift: { config: { autonomy: { budget: 1 } } } } } }),
    'extension `thrift`: `autonomy.budget` is not a known key',
  ],
])('names the cause in %j', (text, cause) => {
  expect(() => parseConfig(text)).toThrow(cause);
});

it('merges defaults, then enabled extensions, then the file', () => {
  const installed = {
    thrift: { config: { autonomy: { risk_tolerance: 'low', token_budget: { daily: 7, per_cycle: 5 } } } },
    bold: { enabled: false, config: { autonomy: { risk_tolerance: 'high' } } },
    plain: true,
  };
  const autonomy = { token_budget: { per_cycle: 6 }, cost_ceiling_usd: null };
  expect(parseConfig(json({ extensions: { installed }, autonomy })).autonomy).toMatchObject({
    risk_tolerance: 'low',
    token_budget: { daily: 7, per_cycle: 6, action: 'throttle' },
    cost_ceiling_usd: null,
  });
  expect([true, false].map((enabled) => hasAutonomy(json({ extensions: { enabled, installed } })))).toEqual([
    true,
    false,
  ]);
});
