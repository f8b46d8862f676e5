import { parseWtf } from '../../core/config/config.js';
import { engine } from '../../core/config/options.js';
import { Failure } from '../../core/failure.js';
import { count, list, quote } from '../../core/text.js';
import type { Inspection } from '../inspection.js';
import type { Problem } from './check.js';

function* problemsOf({ repository, snapshot: { config } }: Inspection): Generator<Problem> {
  if (repository.plate === undefined)
    yield { kind: 'no-config', message: 'The default branch has no `.plate`.', fix: 'Run `plate init`.' };
  // PLATE lets unknown keys pass at the top of the file, so ours are silently ignored there.
  const stray = Object.keys(config).filter((key) => Object.hasOwn(engine.properties, key));
  if (stray.length > 0)
    yield {
      kind: 'stray-keys',
      message: `At the top of \`.plate\`, ${list(stray.map((key) => quote(key)))} has no effect.`,
      fix: 'Move it into `engine`.',
    };
  const { hold_tokens: hold } = config.engine;
  const { daily, per_cycle: cycle, action } = config.autonomy.token_budget;
  const cap = Math.min(daily, cycle);
  if (hold !== undefined && hold > cap && action !== 'warn')
    yield {
      kind: 'hold-too-large',
      message: `\`engine.hold_tokens\` is above the budget's cap of ${count(cap, 'token')}.`,
      fix: 'Lower it, or raise `autonomy.token_budget`.',
    };
  try {
    parseWtf(repository.wtfConfig);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    yield { kind: 'wtf-config', message: error.message, fix: error.fix };
  }
}

/** Settings that parse, yet do not do what they say. A `.plate` that does not parse stops a run before any check. */
export function checkConfig(inspection: Inspection): Promise<Problem[]> {
  return Promise.resolve([...problemsOf(inspection)]);
}
