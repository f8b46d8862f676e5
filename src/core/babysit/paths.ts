import type { Engine } from '../config/config.js';
import { classify } from '../risk/diff.js';
import { exceeds, type Tolerance } from '../risk/levels.js';
import { protectedAmong } from '../risk/protected.js';

/** What PLATE never applies a suggestion to, and GitHub's and git's own settings. */
const SPARED =
  /(agents|spec|current)\.md|\.plate|credentials|secret|id_rsa|\.env|pyproject\.toml|^\.github\/|(^|\/)\.git(modules|attributes)$/i;

/** Whether babysitting may not change a file, where it may take no more risk than `most`. */
export function isOffLimits(
  path: string,
  engine: Pick<Engine, 'protected_paths' | 'risk_rules'>,
  most: Tolerance,
): boolean {
  if (SPARED.test(path) || protectedAmong([path], engine.protected_paths).length > 0) return true;
  return exceeds(classify({ paths: [path] }, engine.risk_rules)?.risk ?? 'low', most);
}
