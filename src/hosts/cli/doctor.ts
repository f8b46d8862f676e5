import { doctor } from '../../app/doctor.js';
import { doctorLines } from '../../report/doctor.js';
import { EXIT } from './exit.js';
import type { Session } from './session.js';

export async function doctorCommand(session: Session, { ignore }: { ignore?: string[] }): Promise<void> {
  const diagnosis = await doctor(await session.open(), ignore);
  const ok = diagnosis.findings.length === 0;
  session.report({ ok, ...diagnosis }, doctorLines(diagnosis));
  if (!ok) session.exit(EXIT.person);
}
