import { go, type Inputs, plan, status } from '../../app/requests.js';
import { parseChoice, parseIssueNumber } from '../../core/config/inputs.js';
import { TOLERANCES } from '../../core/risk/levels.js';
import { needsPerson } from '../../report/cycle.js';
import { planForTerminal } from '../../report/plan.js';
import { statusLines, tickReport } from '../../report/status.js';
import { EXIT } from './exit.js';
import type { Options, Session } from './session.js';

export interface InputOptions extends Options {
  risk?: string;
  epic?: string;
}

export function inputsOf({ risk, epic }: InputOptions): Inputs {
  return {
    risk: risk === undefined ? undefined : parseChoice('--risk', risk, TOLERANCES),
    epic: epic === undefined ? undefined : parseIssueNumber('--epic', epic),
  };
}

export async function planCommand(session: Session, options: Options, issue: string): Promise<void> {
  const number = parseIssueNumber('The issue', issue);
  const view = await plan(await session.open(options.dryRun ?? options.json), number);
  session.report({ findings: view.findings, notes: view.notes, features: view.features }, planForTerminal(view));
  if (options.exitStatus && view.findings.length > 0) session.exit(EXIT.person);
}

export async function goCommand(session: Session, options: InputOptions, issue: string): Promise<void> {
  const [number, { risk }] = [parseIssueNumber('The issue', issue), inputsOf(options)];
  session.report(tickReport(await go(await session.open(), number, risk)), []);
}

export async function statusCommand(session: Session, options: Options): Promise<void> {
  const report = await status(await session.open());
  session.report(report, [
    ...statusLines(report),
    ...report.next.map((sentence) => `The next tick would report: ${sentence}`),
  ]);
  if (options.exitStatus && needsPerson(report)) session.exit(EXIT.person);
}
