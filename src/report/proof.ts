import { total } from '../core/ledger/ledger.js';
import type { Evidence, ScenarioRow } from '../core/proof/evidence.js';
import { count, dollars, list, quote } from '../core/text.js';
import type { Charge, Dossier } from '../core/work/dossier.js';
import { fit, paragraphs } from './fit.js';
import { bullets } from './waits.js';

const WITHOUT = { fails: 'fails', passes: 'passes', 'does-not-load': 'does not load' };

function table(heads: readonly string[], rows: readonly string[][]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [heads, heads.map(() => '---'), ...rows].map(line).join('\n');
}

function scenarioCells({ scenario, test, file, result, without }: ScenarioRow): string[] {
  const where = [test, file].flatMap((text) => (text ? quote(text) : [])).join(' in ');
  return [quote(scenario), where || 'none', result, without ? WITHOUT[without] : 'not tried'];
}

export function evidenceText({ scenarios, problems, flaky, flakes }: Evidence): string {
  const rows = scenarios.map(scenarioCells);
  return fit(
    paragraphs(
      problems.length > 0 &&
        paragraphs(
          '**This needs a person, and will not merge by itself.**',
          bullets(problems.map(({ message }) => message)),
        ),
      rows.length > 0 && table(['Claimed scenario', 'Test', 'Result', 'Without the change'], rows),
      flaky && `The suite is flaky: ${list(flakes.map((name) => quote(name))) || 'it'} failed once, then passed.`,
    ),
    30_000,
  );
}

function chargeCells({ kind, passes, tokens, usd, metered }: Charge): string[] {
  const note = metered ? '' : ' (not metered, so charged its hold)';
  return [kind, passes > 0 ? String(passes) : 'unknown', count(tokens, 'token') + note, dollars(usd)];
}

export function usageText({ charges }: Dossier): string {
  const all = Object.values(charges);
  const { tokens, usd } = total(all);
  const sum = all.length > 1 ? [['In all', '', count(tokens, 'token'), dollars(usd)]] : [];
  return all.length > 0
    ? table(['Work', 'Passes', 'Charged', 'Cost'], [...all.slice(-20).map(chargeCells), ...sum])
    : '';
}

/** Why a tree fell short, as its agent is told. */
export function failureText({ problems, detail }: Evidence): string {
  return paragraphs(detail, bullets(problems.map(({ message }) => message)));
}
