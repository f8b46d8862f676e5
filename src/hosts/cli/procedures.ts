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
  const said = new Set<string>();
  const say = (sentence: string): void => {
    said.add(sentence);
    world.say(sentence);
  };
  const report = await runProcedure({ ...world, say }, id, { signal: session.signal, risk });
  // Each write was printed as it was made, and the report names it again.
  session.report(
    report,
    procedureRunLines(report).filter((line) => !said.has(line)),
  );
  if (!report.ok) session.exit(report.run ? EXITS[report.run.result] : EXIT.person);
}
