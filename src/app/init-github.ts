import { expectedLabels, lacking } from '../core/audits/labels.js';
import type { Classification } from '../core/config/config.js';
import { Failure } from '../core/failure.js';
import type { Rules } from '../core/stack/pull.js';
import { count } from '../core/text.js';
import { readRepository, type Repository } from '../github/repository.js';
import { readRules } from '../github/rules.js';
import { readLabelNames } from '../procedures/checks/labels.js';
import type { Note } from '../report/doctor.js';
import { createLabel, turnOnDiscussions } from '../tick/setup-writes.js';
import type { World } from '../tick/world.js';

/** What `init` reads from GitHub before it writes anything. */
export interface Remote {
  world: World;
  defaultBranch?: string;
  discussionsOn: boolean;
  labels: string[];
  /** Null for an App, which has no role. */
  role: string | null;
  /** Absent with no commits, or while the default branch's `.plate` is broken. */
  ruled?: { repository: Repository; rules: Rules };
}

export async function readRemote(world: World): Promise<Remote> {
  const { github } = world;
  const raw = await github.query<{ branch: { name: string } | null; discussionsOn: boolean; role: string | null }>(
    'branch: defaultBranchRef { name } discussionsOn: hasDiscussionsEnabled role: viewerPermission',
  );
  const repository = await readRepository(github).catch((error: unknown) => {
    if (!(error instanceof Failure) || error.kind !== 'input') throw error;
  });
  return {
    world,
    defaultBranch: raw.branch?.name,
    discussionsOn: raw.discussionsOn,
    role: raw.role,
    labels: await readLabelNames(github),
    ruled: repository ? { repository, rules: await readRules(github, repository) } : undefined,
  };
}

/** Creates the labels that are missing and turns Discussions on, as far as the token may. */
export async function prepareRemote(
  { world, labels, discussionsOn, role }: Remote,
  classification: Classification | undefined,
): Promise<{ created: string[]; turnedOn: boolean; left: Note[] }> {
  // The role is asked first so that a dry run promises no more than a real one does.
  const may = (...roles: string[]): boolean => role === null || roles.includes(role);
  const missing = expectedLabels(classification).filter(({ name }) => lacking([name], labels).length > 0);
  const created: string[] = [];
  for (const label of may('ADMIN', 'MAINTAIN', 'WRITE') ? missing : [])
    if (await createLabel(world, label)) created.push(label.name);
  const refused = missing.length - created.length;
  const left = {
    kind: 'missing-labels',
    message: `This token could not create ${count(refused, 'label')}.`,
    fix: 'Have someone with write access run `plate init`.',
  };
  const turnedOn = !discussionsOn && may('ADMIN', 'MAINTAIN') && (await turnOnDiscussions(world));
  return { created, turnedOn, left: refused > 0 ? [left] : [] };
}
