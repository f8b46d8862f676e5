import { can } from './access.js';
import type { Credential } from './accounts.js';
import { setState, type Issue } from './issues.js';
import type { Repository } from './repository.js';

const KEYWORD =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+(?:([\w.-]+\/[\w.-]+)?#|https?:\/\/[^/\s]+\/([\w.-]+\/[\w.-]+)\/issues\/)(\d+)\b/gi;

/** Each issue needs a keyword of its own: "Closes #1, #2" names only the first. */
export function issuesClosedBy(repo: Repository, text: string): Issue[] {
  const items = [...text.matchAll(KEYWORD)].map(([, short, linked, number]) => {
    return repo.world.repositories.get((short ?? linked ?? repo.fullName).toLowerCase())?.items.get(Number(number));
  });
  return [...new Set(items)].filter((item) => item?.kind === 'Issue');
}

/** A bot without `issues: write` merges, but closes nothing. */
export function closeByKeywords(repo: Repository, by: Credential, text: string): void {
  for (const issue of issuesClosedBy(repo, text)) {
    if (can(by, issue.repo, 'issues', 'write')) setState(issue, by, 'closed');
  }
}
