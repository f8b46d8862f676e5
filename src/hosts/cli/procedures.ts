import { listProcedures, runProcedure } from '../../app/procedures.js';
import { procedureListLines, procedureRunLines } from '../../report/procedures.js';
import { type InputOptions, inputsOf } from './commands.js';
import { EXIT } from './exit.js';
import type { Session } from './session.js';

const EXITS = { applied: EXIT.ok, 'dry-run': EXIT.ok, failed: EXIT.failed, broken: EXIT.input, skipped: EXIT.person };

export async function listCommand(session: Session): Promise<void> {
  const report = await listProcedures(await session.open());
  session.report(report, procedureListLines(report));
}

export async function runCommand(session: Session, options: InputOptions, id: string): Promise<void> {
  const { risk } = inputsOf(options);
  const world = await session.open();
  session.doing(`Running ${id}`);
  const report = await runProcedure(world, id, { signal: session.signal, risk });
  session.report(report, procedureRunLines(report));
  if (!report.ok) session.exit(report.run ? EXITS[report.run.result] : EXIT.person);
}
