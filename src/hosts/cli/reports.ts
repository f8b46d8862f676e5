import { costs } from '../../app/costs.js';
import { health } from '../../app/health.js';
import { whatNext } from '../../app/what-next.js';
import { costLines } from '../../report/costs.js';
import { healthLines } from '../../report/health.js';
import { whatNextLines } from '../../report/what-next.js';
import { EXIT } from './exit.js';
import type { Options, Session } from './session.js';

export async function healthCommand(session: Session, options: Options): Promise<void> {
  const report = await health(await session.open());
  session.report(report, healthLines(report));
  const sound = report.status === 'pass' && report.errors.length + report.problems.length === 0;
  if (options.exitStatus && !sound) session.exit(EXIT.person);
}

export async function costsCommand(session: Session, { epicLabel }: { epicLabel?: string }): Promise<void> {
  const report = await costs(await session.open(), { epicLabel });
  session.report(report, costLines(report));
}

export async function nextCommand(session: Session): Promise<void> {
  const report = await whatNext(await session.open());
  session.report(report, whatNextLines(report));
}
