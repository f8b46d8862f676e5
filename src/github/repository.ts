import { type Config, parseConfig } from '../core/config/config.js';
import { Failure } from '../core/failure.js';
import type { ProcedureFile } from '../core/procedures/catalog.js';
import type { Branch } from '../core/stack/branches.js';
import type { Rules } from '../core/stack/pull.js';
import { quote } from '../core/text.js';
import type { GitHub } from './client.js';
import { type Actor, allNodes, loginOf, type Page } from './connections.js';
import { askRepository, FEATURES, FILES, LABELLED, PULLS, RULED, TASKS, TRACES } from './repository-query.js';
import type { Rule } from './rules.js';
import { Sweep } from './sweep.js';

export interface PullSummary {
  number: number;
  author: string;
  /** Absent for a fork's. */
  branch?: string;
  base: string;
}

/** What every tick reads first. The settings are the default branch's; the workflows and rules, the target's. */
export interface Repository {
  viewer: string;
  discussionsOn: boolean;
  /** Whether this GitHub's schema has native stacks. They may still be switched off. */
  knowsStacks: boolean;
  policy: Branch;
  target: Branch;
  plate?: string;
  config: Config;
  wtfConfig?: string;
  /** Whether PLATE's marker file exists. */
  marker: boolean;
  /** The open pull requests that are labelled `auto-merge`. */
  labelled: number[];
  workflows: { path: string; text: string }[];
  procedures: ProcedureFile[];
  /** Absent does not mean that there is none: see `withLedger`. */
  ledger?: { commit: string; text: string };
  /** Absent if GraphQL did not show them all. */
  rulesets?: Rule[];
  classic: Pick<Rules, 'approvals' | 'checks' | 'signatures'>;
  mergeMethods: Rules['mergeMethod'][];
  branches: Branch[];
  pulls: PullSummary[];
}

type Blob = { text?: string | null; isTruncated?: boolean } | null;

interface RawRef {
  prefix: string;
  name: string;
  target: { oid: string; tree: { oid: string } };
}

interface RawPull {
  number: number;
  author: Actor | null;
  headRefName: string;
  baseRefName: string;
  isCrossRepository: boolean;
}

interface RawTarget {
  branch:
    | (RawRef & {
        rules: Page<Rule | null> | null;
        refUpdateRule: {
          requiredApprovingReviewCount: number | null;
          requiredStatusCheckContexts: string[] | null;
          requiresSignatures: boolean;
        } | null;
      })
    | null;
  workflows: { entries?: { name: string; object: Blob }[] } | null;
}

interface Raw extends RawTarget {
  stackType: object | null;
  viewer: { login: string };
  hasDiscussionsEnabled: boolean;
  merge: boolean;
  squash: boolean;
  rebase: boolean;
  plate: Blob;
  wtf: Blob;
  marker: object | null;
  labelled: Page<{ number: number }>;
  procedures: RawTarget['workflows'];
  ledger: { oid: string; file?: { object: Blob } | null } | null;
  traces: Page<RawRef>;
  tasks: Page<RawRef>;
  features: Page<RawRef>;
  pulls: Page<RawPull>;
}

function textOf(blob: Blob, name: string): string | undefined {
  if (!blob) return undefined;
  if (typeof blob.text === 'string' && !blob.isTruncated) return blob.text;
  if (blob.text === null) throw new Failure('input', `${name} is UTF-16, or not text.`, 'Save it as UTF-8.');
  throw new Failure('input', `${name} cannot be read.`, 'It must be a UTF-8 text file of less than 500 KB.');
}

function branchOf({ prefix, name, target }: RawRef): Branch {
  return { name: `${prefix}${name}`.replace('refs/heads/', ''), oid: target.oid, tree: target.tree.oid };
}

function readTarget(github: GitHub, name: string): Promise<RawTarget> {
  const ref = `refs/heads/${name}`;
  return github.query<RawTarget>(
    `branch: ref(qualifiedName: $ref) ${RULED} workflows: object(expression: $folder) ${FILES}`,
    {
      ref,
      folder: `${ref}:.github/workflows`,
    },
  );
}

function aimOf(
  branch: NonNullable<RawTarget['branch']>,
  workflows: RawTarget['workflows'],
): Pick<Repository, 'target' | 'workflows' | 'rulesets' | 'classic'> {
  const { refUpdateRule: rule, rules } = branch;
  return {
    target: branchOf(branch),
    workflows: (workflows?.entries ?? [])
      .filter(({ name }) => /\.ya?ml$/.test(name))
      .map(({ name, object }) => ({ path: `.github/workflows/${name}`, text: object?.text ?? '' })),
    rulesets:
      rules?.pageInfo.hasNextPage === false && rules.nodes.every((one) => one !== null) ? rules.nodes : undefined,
    classic: {
      approvals: rule?.requiredApprovingReviewCount ?? 0,
      checks: rule?.requiredStatusCheckContexts ?? [],
      signatures: rule?.requiresSignatures ?? false,
    },
  };
}

/** The repository with another branch as its target, if that branch exists. */
export async function aimedAt(github: GitHub, repository: Repository, name: string): Promise<Repository | undefined> {
  if (name === repository.target.name) return repository;
  const { branch, workflows } = await readTarget(github, name);
  return branch ? { ...repository, ...aimOf(branch, workflows) } : undefined;
}

export async function readRepository(github: GitHub, sweep: Sweep = new Sweep(github)): Promise<Repository> {
  const raw = await askRepository<Raw>(sweep);
  if (!raw.branch) throw new Failure('input', 'The repository has no commits.', 'Push one with a `.plate` file.');
  const policy = branchOf(raw.branch);
  const plate = textOf(raw.plate, '.plate');
  const config = parseConfig(plate);
  const { target = policy.name } = config.engine;
  const { branch, workflows } = target === policy.name ? raw : await readTarget(github, target);
  if (!branch)
    throw new Failure(
      'input',
      `The branch ${quote(target)} does not exist.`,
      'Create it, or correct `engine.target` in `.plate`.',
    );
  return {
    viewer: raw.viewer.login,
    discussionsOn: raw.hasDiscussionsEnabled,
    knowsStacks: raw.stackType !== null,
    policy,
    ...aimOf(branch, workflows),
    plate,
    config,
    wtfConfig: textOf(raw.wtf, '.wtf/config.json'),
    marker: raw.marker !== null,
    labelled: (await allNodes(github, LABELLED, raw.labelled)).map(({ number }) => number),
    procedures: (raw.procedures?.entries ?? []).map(({ name, object }) => ({
      name,
      text: object?.isTruncated ? undefined : (object?.text ?? undefined),
    })),
    ledger:
      raw.ledger && !raw.ledger.file?.object?.isTruncated
        ? { commit: raw.ledger.oid, text: raw.ledger.file?.object?.text ?? '' }
        : undefined,
    mergeMethods: (['merge', 'squash', 'rebase'] as const).filter((method) => raw[method]),
    branches: [
      ...(await allNodes(github, TRACES, raw.traces)),
      ...(await allNodes(github, TASKS, raw.tasks)),
      ...(await allNodes(github, FEATURES, raw.features)),
    ].map(branchOf),
    pulls: (await allNodes(github, PULLS, raw.pulls)).map((pull) => ({
      number: pull.number,
      author: loginOf(pull.author),
      branch: pull.isCrossRepository ? undefined : pull.headRefName,
      base: pull.baseRefName,
    })),
  };
}
