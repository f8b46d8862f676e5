import { VERIFY_STATUS } from '../../core/stack/pull.js';
import { list, quote } from '../../core/text.js';
import { absentOn, type GitHub } from '../../github/client.js';
import type { Inspection } from '../inspection.js';
import type { Problem } from './check.js';

/** By a ruleset or by classic protection. A private repository on the free plan answers 403, and can have neither. */
export async function readProtection(github: GitHub, branch: string): Promise<'on' | 'off' | 'unavailable'> {
  const { repos } = github.rest;
  if ((await repos.getBranch({ ...github.here, branch })).data.protected) return 'on';
  const rules = await repos.getBranchRules({ ...github.here, branch, per_page: 1 }).catch(absentOn(403));
  if (!rules) return 'unavailable';
  return rules.data.length > 0 ? 'on' : 'off';
}

export async function checkProtection({ github, snapshot }: Inspection): Promise<Problem[]> {
  const { policy, target, rules, config } = snapshot;
  const problems: Problem[] = [];
  for (const branch of new Set([policy.name, target.name]))
    if ((await readProtection(github, branch)) === 'off')
      problems.push({
        kind: 'unprotected-branch',
        message: `The branch ${quote(branch)} is not protected.`,
        fix: 'Add a ruleset for it under Settings, Rules.',
      });
  const chosen = config.engine.checks;
  const unwatched = chosen ? rules.checks.filter((name) => name !== VERIFY_STATUS && !chosen.includes(name)) : [];
  if (unwatched.length > 0)
    problems.push({
      kind: 'unwatched-checks',
      message: `${quote(target.name)} requires ${list(unwatched.map((name) => quote(name)))}, which \`engine.checks\` leaves out.`,
      fix: 'Add it there, or remove `engine.checks` to follow the rules.',
    });
  return problems;
}
