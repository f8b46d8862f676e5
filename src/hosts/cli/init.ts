import { init } from '../../app/init.js';
import { parseAgent, parseChoice } from '../../core/config/inputs.js';
import { Failure } from '../../core/failure.js';
import { TOLERANCES } from '../../core/risk/levels.js';
import { initSections } from '../../report/init.js';
import { logLine } from '../log-line.js';
import type { Options, Session } from './session.js';

type InitOptions = Options & Partial<Record<'agent' | 'risk' | 'test' | 'setup', string>>;

function parseCommand(name: string, text: string | undefined): string | undefined {
  if (text?.trim() === '') throw new Failure('input', `${name} is empty.`, 'Allowed: a shell command.');
  return text;
}

export async function initCommand(
  session: Session,
  { agent, risk, test, setup, dryRun = false }: InitOptions,
): Promise<void> {
  const choices = {
    agent: agent === undefined ? undefined : parseAgent('--agent', agent),
    risk: risk === undefined ? undefined : parseChoice('--risk', risk, TOLERANCES),
    test: parseCommand('--test', test),
    setup: parseCommand('--setup', setup),
  };
  const report = await init({ cwd: process.cwd(), choices, dryRun, connect: () => session.open() });
  const sections = initSections(report).map(([heading, lines]) =>
    [`${heading}:`, ...lines.map((line) => logLine(line))].join('\n'),
  );
  session.report(report, sections.join('\n\n'));
}
