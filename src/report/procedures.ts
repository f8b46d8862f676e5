import type { Broken } from '../core/procedures/catalog.js';
import type { RunReport } from '../core/procedures/ending.js';
import type { LastRun } from '../core/procedures/record.js';
import type { Risk } from '../core/risk/levels.js';
import { count, dollars, oneLine } from '../core/text.js';
import type { Instant } from '../core/time.js';
import { runSentence } from './procedure-run.js';

export interface Listed {
  id: string;
  description: string;
  /** Its file's path, or `built-in`. */
  source: string;
  enabled: boolean;
  cadence: string;
  timezone: string;
  /** The higher of what its file declares and what its tools may write. */
  risk_level: Risk;
  tools: string[];
  /** Each of these three is a clause that says why, or null. */
  cannot_run: string | null;
  only_reports: string | null;
  unscheduled: string | null;
  due: boolean;
  running: boolean;
  last_run: { at: Instant; result: LastRun['result']; reason: string | null; tokens: number } | null;
  next_run: Instant | null;
}

export interface ProcedureList {
  procedures: Listed[];
  broken: Broken[];
}

export interface ProcedureRun {
  id: string;
  /** Whether it ran to its end, applied or dry. */
  ok: boolean;
  /** Null if it has not ended here; `waits` then says why. */
  run: RunReport | null;
  waits: string[];
}

function minute(time: Instant): string {
  return `${time.slice(0, 16).replace('T', ' ')} UTC`;
}

function outlook({ cannot_run: blocked, running, due, unscheduled, next_run: next }: Listed): string {
  if (blocked) return `cannot run: ${blocked}`;
  if (running) return 'running';
  return due ? 'due now' : next ? `next ${minute(next)}` : (unscheduled ?? 'not yet due');
}

function listedSentence(one: Listed): string {
  const { id, cadence, timezone, risk_level: risk, last_run: last, only_reports: dry } = one;
  const ran = last && last.result !== 'broken' && last.result !== 'skipped';
  const clauses = [
    outlook(one),
    dry,
    ran && `last ${minute(last.at)}, ${last.result}${last.result === 'failed' ? `: ${last.reason ?? ''}` : ''}`,
  ];
  return `${id} (${cadence}${timezone === 'UTC' ? '' : ` in ${timezone}`}, ${risk} risk): ${clauses.filter(Boolean).join('; ')}.`;
}

export function procedureListLines({ procedures, broken }: ProcedureList): string[] {
  return [...procedures.map(listedSentence), ...broken.map(({ id, problem }) => `${oneLine(id, 70)}: ${problem}`)];
}

export function procedureRunLines({ run, waits }: ProcedureRun): string[] {
  if (!run) return waits;
  return [
    runSentence(run),
    ...run.lines,
    ...run.words.flatMap((words) => [
      'The agent wrote:',
      ...words
        .trim()
        .split('\n')
        .map((line) => `> ${oneLine(line, 2000)}`),
    ]),
    ...(run.tokens > 0 ? [`It spent ${count(run.tokens, 'token')} (${dollars(run.usd)}).`] : []),
    ...(run.kept ? [`Its log is ${run.kept.file}.`] : []),
  ];
}
