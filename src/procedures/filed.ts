import type { FiledFinding } from '../core/procedures/findings.js';
import { readFindings } from '../github/findings.js';
import type { Inspection } from './inspection.js';

/** The issues that findings have become, under every account that the engine has written as. */
export function readFiled({ github, isOurs, snapshot }: Inspection): Promise<FiledFinding[]> {
  return readFindings(github, isOurs, [snapshot.identity, ...snapshot.ledger.identities]);
}
