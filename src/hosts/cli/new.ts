import { draft } from '../../app/draft.js';
import { draftLines } from '../../report/draft.js';
import { EXIT } from './exit.js';
import type { Options, Session } from './session.js';

export async function newCommand(session: Session, _options: Options, idea: string): Promise<void> {
  const world = await session.open();
  session.doing('Drafting the Epic');
  const report = await draft(world, idea, { signal: session.signal });
  session.report(report, draftLines(report).join('\n'));
  if (report.state === 'failed') session.exit(EXIT.failed);
  if (report.state === 'waiting') session.exit(EXIT.person);
}
