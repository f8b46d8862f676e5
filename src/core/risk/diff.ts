import type { Engine } from '../config/config.js';
import { remembered } from '../remember.js';
import { count, list, quote } from '../text.js';
import { pathMatcher } from './globs.js';
import { isDependency, isDeployment, isDocument, isLockFile, isMigration, isPipeline, isSensitive } from './kinds.js';
import { exceeds, type Risk } from './levels.js';

export interface ChangedFile {
  path: string;
  /** Added and deleted. */
  lines: number;
}

export interface Diff {
  /** Both names of each rename. */
  paths: readonly string[];
  /** What counts towards its size. */
  files?: readonly ChangedFile[];
  /** How much of that was judged already, in the pull requests that it gathers. */
  judged?: { lines: number; files: number };
}

export interface Shown {
  risk: Risk;
  /** What the diff does, as in "it changes …". */
  because: string;
}

/** It applies to any change among its paths or, given limits, to one that passes either of them. */
interface Rule {
  risk: Risk;
  what: string;
  covers: (path: string) => boolean;
  lines?: number;
  files?: number;
}

function code(test: Rule['covers']): Rule['covers'] {
  return (path) => test(path) && !isDocument(path);
}

const handWritten: Rule['covers'] = (path) => !isLockFile(path);

const BUILT_IN: readonly Rule[] = [
  { risk: 'high', what: 'authentication, payment or security code', covers: code(isSensitive) },
  { risk: 'high', what: 'database migrations', covers: code(isMigration) },
  { risk: 'high', what: 'CI settings', covers: code(isPipeline) },
  { risk: 'high', what: '', covers: handWritten, lines: 5000, files: 200 },
  { risk: 'medium', what: 'dependencies', covers: isDependency },
  { risk: 'medium', what: 'deployment settings', covers: code(isDeployment) },
  { risk: 'medium', what: '', covers: handWritten, lines: 1000, files: 50 },
];

const rulesWith = remembered((own: Engine['risk_rules']): Rule[] => [
  ...own.map(({ paths, ...rule }) => ({
    ...rule,
    what: 'what `engine.risk_rules` names',
    covers: paths ? pathMatcher(paths) : (): boolean => true,
  })),
  ...BUILT_IN,
]);

function breach({ what, covers, lines, files }: Rule, diff: Diff): string | undefined {
  if (lines === undefined && files === undefined) {
    const paths = diff.paths.filter(covers);
    return paths.length > 0 ? `${what} (${list(paths.map((path) => quote(path)))})` : undefined;
  }
  const counted = diff.files?.filter(({ path }) => covers(path)) ?? [];
  const changed = counted.reduce((sum, file) => sum + file.lines, 0);
  const where = what && ` of ${what}`;
  if (lines !== undefined && changed - (diff.judged?.lines ?? 0) > lines)
    return `more than ${count(lines, 'line')}${where}`;
  return files !== undefined && counted.length - (diff.judged?.files ?? 0) > files
    ? `more than ${count(files, 'file')}${where}`
    : undefined;
}

/** The highest risk above `low` that any rule gives a diff. No rule can lower what another found. */
export function classify(diff: Diff, own: Engine['risk_rules']): Shown | undefined {
  let shown: Shown | undefined;
  for (const rule of rulesWith(own)) {
    const found = exceeds(rule.risk, shown?.risk ?? 'low') ? breach(rule, diff) : undefined;
    if (found) shown = { risk: rule.risk, because: `it changes ${found}` };
  }
  return shown;
}
