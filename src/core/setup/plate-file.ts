import JSON5 from 'json5';
import { type Engine, parseConfig } from '../config/config.js';
import { Failure } from '../failure.js';
import type { Tolerance } from '../risk/levels.js';
import { setValue } from './json-edit.js';
import type { Commands } from './toolchain.js';
import { mappingOf } from './workflow.js';

/** What a person asked for by name. Only these replace a value that `.plate` already has. */
export interface Choices {
  agent?: Engine['agent'];
  risk?: Tolerance;
  test?: string;
  setup?: string;
}

export interface Found {
  plate?: string;
  /** Whether `.github/AUTONOMOUS_MODE` exists. */
  marker: boolean;
  commands: Commands;
  /** True only where it is certain that nothing but the engine would test a pull request. */
  noCi: boolean;
}

/** Room for four agents at their usual hold, some sixteen times a day. */
const BUDGET = { daily: 5_000_000, perCycle: 1_200_000, usd: 20 };

function valueAt(text: string, path: readonly string[]): unknown {
  return path.reduce((value, key) => mappingOf(value)[key], JSON5.parse<unknown>(text));
}

/**
 * The text of `.plate` once it has all that the engine needs, and the keys that were set. Where the repository has a policy
 * already, in `.plate` or the marker, nothing merges that did not before unless `risk` says so.
 */
export function completePlate(found: Found, choices: Choices): { text: string; set: string[] } {
  const { plate, marker, commands, noCi } = found;
  const fresh = plate === undefined && !marker;
  let text = plate ?? '{\n  "version": "1.2"\n}\n';
  const set: string[] = [];
  const before = parseConfig(text);
  try {
    JSON5.parse(text);
  } catch {
    throw new Failure('input', '.plate is not JSON, so init cannot add to it.', 'Rewrite it as JSON, or delete it.');
  }
  const at = (key: string): unknown => valueAt(text, key.split('.'));
  const put = (key: string, value: unknown): void => {
    if (value === undefined || JSON.stringify(at(key)) === JSON.stringify(value)) return;
    text = setValue(text, key.split('.'), value);
    set.push(key);
  };
  const fill = (key: string, value: unknown): void => {
    if (at(key) === undefined) put(key, value);
  };

  if (!before.version.startsWith('1.2')) put('version', '1.2');
  // The marker counts only where there is no section, and then it means `low`.
  const inherited = fresh ? 'medium' : marker && at('autonomy') === undefined ? 'low' : undefined;
  // PLATE's guard merges nothing unless `enabled` is spelt out.
  if (inherited ?? choices.risk) fill('autonomy.enabled', true);
  put('autonomy.risk_tolerance', choices.risk ?? inherited);
  // Under the marker no procedure ran, and theirs are pull requests too.
  if (inherited === 'low' && !choices.risk) put('autonomy.schedules_enabled', false);
  fill('autonomy.token_budget.daily', BUDGET.daily);
  fill('autonomy.token_budget.per_cycle', Math.min(BUDGET.perCycle, Number(at('autonomy.token_budget.daily'))));
  if (plate === undefined) put('autonomy.cost_ceiling_usd', BUDGET.usd);

  put('engine.agent', choices.agent);
  fill('engine.agent', 'claude');
  // A setup command and a report belong to the test command that they were detected with.
  const untested = at('engine.test') === undefined && at('engine.tests_by_path') === undefined;
  put('engine.setup', choices.setup);
  if (untested) fill('engine.setup', commands.setup);
  put('engine.test', choices.test ?? (untested ? commands.test : undefined));
  if (untested && at('engine.test') === commands.test) fill('engine.junit', commands.junit);
  if (fresh && noCi) put('engine.checks', []);
  return { text, set };
}
