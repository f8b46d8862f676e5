import {
  DEFAULT_HYGIENE,
  type Hygiene,
  MOST_OPENED,
  sizeText,
  toOpen,
  type Unwanted,
  unwantedFiles,
} from '../../core/audits/binaries.js';
import type { Branch } from '../../core/stack/branches.js';
import { count, list, quote } from '../../core/text.js';
import { readBinary } from '../../github/tracked-files.js';
import type { Inspection } from '../inspection.js';
import type { Problem } from './check.js';
import { listingOf, type Reach } from './listing.js';

export async function readUnwanted(
  reach: Reach,
  branch: Branch,
  hygiene: Hygiene = DEFAULT_HYGIENE,
): Promise<{ unwanted: Unwanted[]; files: number; unopened: number }> {
  const { files } = await listingOf(reach, branch);
  const doubtful = [...new Map(toOpen(files, hygiene).map((file) => [file.oid, file])).values()];
  const binary = await readBinary(reach.github, branch.oid, doubtful.slice(0, MOST_OPENED));
  return {
    unwanted: unwantedFiles(files, binary, hygiene),
    files: files.length,
    unopened: Math.max(0, doubtful.length - MOST_OPENED),
  };
}

export const REMEDIES: Record<Unwanted['kind'], { noun: string; fix: string }> = {
  compiled: { noun: 'compiled file', fix: 'Remove them with `git rm --cached`, and add them to `.gitignore`.' },
  binary: { noun: 'binary file', fix: 'Move them to a release, a package registry or Git LFS.' },
  oversized: { noun: 'oversized file', fix: 'Shrink them, or move them to Git LFS.' },
};

export function fileText({ path, size }: Unwanted): string {
  return `${quote(path)} (${sizeText(size)})`;
}

export function binaryProblems(unwanted: readonly Unwanted[]): Problem[] {
  return Object.entries(REMEDIES).flatMap(([kind, { noun, fix }]) => {
    const files = unwanted.filter((file) => file.kind === kind);
    const message = `Git tracks ${count(files.length, noun)}: ${list(files.map(fileText))}.`;
    return files.length > 0 ? { kind: `${kind}-files`, message, fix } : [];
  });
}

export async function checkBinaries(inspection: Inspection): Promise<Problem[]> {
  return binaryProblems((await readUnwanted(inspection, inspection.repository.policy)).unwanted);
}
