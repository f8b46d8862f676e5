import type { CheckState, OpenPull } from '../core/stack/pull.js';
import { type Page, PAGE_INFO } from './connections.js';

interface RawRun {
  databaseId: number;
  event: string;
  runAttempt: number;
  file: { path: string } | null;
}

interface Outcome {
  status: string;
  conclusion: string | null;
}

type RawContext =
  | { context: string; state: string }
  | (Outcome & { name: string; databaseId: number; checkSuite: { workflowRun: RawRun | null } });

export interface RawChecks {
  statusCheckRollup: { contexts: Page<RawContext> } | null;
  checkSuites: Page<Outcome & { workflowRun: RawRun | null }>;
}

const RUN = 'workflowRun { databaseId event runAttempt file { path } }';

/** A held run has no jobs, so only its suite shows it. */
export const CHECKS = `
  statusCheckRollup { contexts(first: 100) { ${PAGE_INFO} nodes {
    ... on StatusContext { context state }
    ... on CheckRun { name databaseId status conclusion checkSuite { ${RUN} } } } } }
  checkSuites(first: 100) { ${PAGE_INFO} nodes { status conclusion ${RUN} } }`;

function stateOf(word: string | null): CheckState {
  if (word === null || word === 'PENDING' || word === 'EXPECTED') return 'pending';
  return ['SUCCESS', 'NEUTRAL', 'SKIPPED'].includes(word) ? 'passed' : 'failed';
}

function outcomeOf({ status, conclusion }: Outcome): CheckState {
  return stateOf(status === 'COMPLETED' ? conclusion : null);
}

/** A re-run, or a newer run of the same workflow, replaces what came before it. */
function latest<T extends { id: number; source: string }>(all: T[]): T[] {
  return [...new Map(all.sort((a, b) => a.id - b.id).map((one) => [one.source, one])).values()];
}

function sourceOf(run: RawRun | null): string {
  return `${run?.event ?? ''} ${run?.file?.path ?? ''}`;
}

export function ciOf({ statusCheckRollup, checkSuites }: RawChecks): OpenPull['ci'] {
  if (checkSuites.pageInfo.hasNextPage || statusCheckRollup?.contexts.pageInfo.hasNextPage) return undefined;
  const checks = (statusCheckRollup?.contexts.nodes ?? []).map((raw) =>
    'context' in raw
      ? { id: 0, source: `status ${raw.context}`, name: raw.context, state: stateOf(raw.state) }
      : {
          id: raw.databaseId,
          source: `${sourceOf(raw.checkSuite.workflowRun)} ${raw.name}`,
          name: raw.name,
          state: outcomeOf(raw),
          run: raw.checkSuite.workflowRun?.databaseId,
        },
  );
  const runs = checkSuites.nodes.flatMap((suite) => {
    const run = suite.workflowRun;
    const state = suite.conclusion === 'ACTION_REQUIRED' ? 'held' : outcomeOf(suite);
    return run
      ? {
          id: run.databaseId,
          run: run.databaseId,
          attempt: run.runAttempt,
          source: sourceOf(run),
          name: run.file?.path ?? '',
          event: run.event,
          state,
        }
      : [];
  });
  return { checks: latest(checks), runs: latest(runs) };
}
