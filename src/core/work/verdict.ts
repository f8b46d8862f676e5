import type { Blocked, Item } from '../ledger/item.js';
import type { Evidence } from '../proof/evidence.js';
import { list, oneLine, quote } from '../text.js';
import type { Result } from './result.js';

const TREES_KEPT = 3;

/** Whether the tests pass, and all that is left is for a person to judge. */
export function isForPerson({ problems }: Evidence): boolean {
  return problems.length > 0 && problems.every(({ needs }) => needs === 'person');
}

/** What to add to the reason for a failure that confinement may have caused. */
export function refusalNote({ refusedHosts = [] }: Pick<Result, 'refusedHosts'>): string {
  const hosts = list(refusedHosts.map((host) => quote(host)));
  return hosts && ` (confinement refused ${hosts}; \`engine.hosts\` allows more)`;
}

/** Runners end with totals, so the first lines that name an error say more than the last. */
export function gistOf(output: string): string {
  const errors = output.split('\n').filter((line) => /error\b.*\w/i.test(line));
  return oneLine(errors.slice(0, 2).join(' ')) || oneLine(output, Infinity).slice(-200);
}

/** A clause on why evidence fell short. It is brief, since it goes into the ledger. */
export function shortfallOf({ problems, detail }: Evidence): string {
  const [first, ...rest] = problems;
  const said = (first?.message ?? 'the tests failed')
    .replace(/\.$/, '')
    .replace(/^[A-Z](?=[a-z ])/, (a) => a.toLowerCase());
  const cut = oneLine(said, 400);
  // A cut inside a code span would set the rest of the line loose.
  const closed = cut.split('`').length % 2 === 0 ? `${cut}\`` : cut;
  const output = detail ? `: ${quote(gistOf(detail))}` : '';
  return closed + output + (rest.length > 0 ? ` (and ${rest.length} more)` : '');
}

export function withPassed(earlier: readonly string[] | undefined, ...trees: string[]): string[] {
  return [...(earlier ?? []).filter((tree) => !trees.includes(tree)), ...trees].slice(-TREES_KEPT);
}

/** What a result proves about a tree. Evidence for any other tree proves nothing. */
export function verdict(item: Item | undefined, result: Result, tree: string | undefined): Partial<Item> {
  const { evidence, problem, rebased } = result;
  const failed = (reason: string): Partial<Item> => ({ failed: { tree, reason: reason + refusalNote(result) } });
  if (problem) return failed(quote(problem, 400));
  if (!evidence || evidence.tree !== tree) return failed('the agent changed nothing');
  if (evidence.passed)
    return {
      failed: undefined,
      passed: withPassed(item?.passed, evidence.tree, ...(rebased?.passed ? [rebased.tree] : [])),
    };
  return isForPerson(evidence)
    ? { failed: { tree, reason: shortfallOf(evidence), review: true } }
    : failed(shortfallOf(evidence));
}

export function blockedClause({ question, options, context }: Blocked): string {
  const choices = options.length > 0 ? ` (${options.map((option) => quote(option)).join(' or ')})` : '';
  return `its agent is blocked${context ? ` by ${quote(context, 300)}` : ''}, and needs: ${quote(question, 300)}${choices}`;
}
