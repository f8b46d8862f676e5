import { lacking, PLATE_LABELS } from '../../core/audits/labels.js';
import { parseConfig } from '../../core/config/config.js';
import { explain, Failure } from '../../core/failure.js';
import { GOALS_PATHS } from '../../core/goals/goals.js';
import type { Branch } from '../../core/stack/branches.js';
import type { GitHub } from '../../github/client.js';
import type { Vitals } from '../../report/health.js';
import { readUnwanted } from './binaries.js';
import { readLabelNames } from './labels.js';
import { listingOf, type Reach } from './listing.js';
import { readProtection } from './protection.js';

const NEWEST = '1.2';
const ANSWERS = ['docs/curiosity/answers.yml', 'docs/curiosity/answers.json'];

interface Raw {
  branch: { name: string; target: { oid: string; tree: { oid: string } } } | null;
  plate: { text?: string | null } | null;
  epics: { totalCount: number };
  questions: { totalCount: number };
}

function readBasics(github: GitHub): Promise<Raw> {
  return github.query<Raw>(`
    branch: defaultBranchRef { name target { oid ... on Commit { tree { oid } } } }
    plate: object(expression: "HEAD:.plate") { ... on Blob { text } }
    epics: issues(states: OPEN, labels: ["Epic"], first: 1) { totalCount }
    questions: issues(states: OPEN, labels: ["Question"], first: 1) { totalCount }`);
}

function extensionsIn(config: object): string[] {
  const { extensions } = config as { extensions?: { enabled?: unknown; installed?: object | null } | null };
  return Object.entries(extensions?.enabled === false ? {} : (extensions?.installed ?? {}))
    .filter(([, one]) => one !== false && (one as { enabled?: unknown } | null)?.enabled !== false)
    .map(([id]) => id);
}

/** PLATE's health report. A part that cannot be read is named in `errors`, and counts as not in order. */
export async function readVitals(reach: Reach): Promise<Vitals> {
  const { github } = reach;
  const raw = await readBasics(github);
  if (!raw.branch) throw new Failure('input', 'The repository has no commits.', 'Push one with a `.plate` file.');
  const branch: Branch = { name: raw.branch.name, oid: raw.branch.target.oid, tree: raw.branch.target.tree.oid };
  const errors = new Set<string>();
  const attempt = async <T>(read: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      errors.add(explain(error));
      return undefined;
    }
  };
  const [labels, protection, listing, files, config] = await Promise.all([
    attempt(() => readLabelNames(github)),
    attempt(() => readProtection(github, branch.name)),
    attempt(() => listingOf(reach, branch)),
    attempt(() => readUnwanted(reach, branch)),
    attempt(() => (raw.plate ? parseConfig(raw.plate.text ?? '') : undefined)),
  ]);
  const missing = labels && lacking(PLATE_LABELS, labels);
  const compiled = files?.unwanted.filter(({ kind }) => kind === 'compiled').length;
  const grades = [missing?.length === 0, protection === 'on', compiled === 0];
  return {
    repo: `${github.here.owner}/${github.here.repo}`,
    status: grades.every(Boolean) ? 'pass' : grades.some(Boolean) ? 'warn' : 'fail',
    label_coverage_ok: missing?.length === 0,
    missing_labels: missing ?? [],
    branch_protection_enabled: protection === 'on',
    binary_artifacts_tracked: compiled ?? 0,
    open_epic_count: raw.epics.totalCount,
    open_question_count: raw.questions.totalCount,
    goals_page_present: GOALS_PATHS.some((path) => listing?.exists(path)),
    curiosity_answers_present: ANSWERS.some((path) => listing?.exists(path)),
    plate_config_present: raw.plate !== null,
    plate_config_valid: config !== undefined,
    plate_config_file_version: config?.version ?? null,
    plate_config_resolved_version: config ? NEWEST : null,
    plate_config_upgrade_available: config !== undefined && !config.version.startsWith(NEWEST),
    plate_config_enabled_extensions: config ? extensionsIn(config) : [],
    errors: [...errors],
  };
}
