import { type Fragment, isFragment, readFragment, withClashes } from '../../core/audits/fragments.js';
import { count, quote } from '../../core/text.js';
import { readTexts } from '../../github/tracked-files.js';
import type { Inspection } from '../inspection.js';
import type { Problem } from './check.js';
import { listingOf } from './listing.js';

const MOST_READ = 500;

export interface Fragments {
  /** Whether the repository has `.agentic/releases/` at all. */
  used: boolean;
  total: number;
  read: Fragment[];
}

/** The target's unreleased fragments. */
export async function readFragments(inspection: Inspection): Promise<Fragments> {
  const { target } = inspection.repository;
  const { files, exists } = await listingOf(inspection, target);
  const all = files.map(({ path }) => path).filter(isFragment);
  const paths = all.slice(0, MOST_READ);
  const texts = await readTexts(inspection.github, target.oid, paths);
  const read = withClashes(paths.map((path, index) => readFragment(path, texts[index] ?? undefined)));
  return { used: exists('.agentic/releases'), total: all.length, read };
}

export function fragmentProblems({ total, read }: Fragments): Problem[] {
  const problems = read
    .filter(({ faults }) => faults.length > 0)
    .map(({ path, faults }) => ({
      kind: 'bad-fragment',
      message: `${quote(path)} ${faults.join(', and ')}.`,
      fix: 'Correct the file.',
    }));
  if (total === read.length) return problems;
  const message = `Of ${count(total, 'unreleased fragment')}, only ${MOST_READ} are checked.`;
  return [...problems, { kind: 'too-many-fragments', message, fix: 'Cut a release.' }];
}

export async function checkFragments(inspection: Inspection): Promise<Problem[]> {
  return fragmentProblems(await readFragments(inspection));
}
