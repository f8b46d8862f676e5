import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { parseWtf } from '../core/config/config.js';
import { explain, Failure } from '../core/failure.js';
import { PROCEDURES_FOLDER } from '../core/places.js';
import type { Choices } from '../core/setup/plate-file.js';
import type { Setup } from '../core/setup/setup.js';
import { type Change, survey, WORKFLOW } from '../core/setup/survey.js';
import { MANIFESTS } from '../core/setup/toolchain.js';
import { quote } from '../core/text.js';
import { readWorkingTree, uncommitted } from '../git/working-tree.js';
import { catalogOf } from '../procedures/built-ins.js';
import { diagnose, withRules, withSettings } from '../procedures/checks/setup/index.js';
import type { Note } from '../report/doctor.js';
import type { Initialised } from '../report/init.js';
import type { World } from '../tick/world.js';
import { prepareRemote, readRemote, type Remote } from './init-github.js';
import { previewOf } from './init-preview.js';
import { starter } from './starter.js';

export interface Request {
  cwd: string;
  choices: Choices;
  dryRun: boolean;
  /** If it fails, the files are still written. */
  connect: () => Promise<World>;
}

const WTF = '.wtf/config.json';
const isProcedure = (path: string): boolean => posix.dirname(path) === PROCEDURES_FOLDER;
const isRead = (path: string): boolean =>
  ['.plate', WTF].includes(path) || isProcedure(path) || WORKFLOW.test(path) || MANIFESTS.test(path);

async function reach(connect: Request['connect']): Promise<{ remote?: Remote; left: Note[] }> {
  try {
    return { remote: await readRemote(await connect()), left: [] };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const message = `The labels and Discussions were not set up: ${error.message}`;
    return { left: [{ kind: 'no-github', message, fix: `${error.fix} Then run \`plate init\` again.`.trim() }] };
  }
}

async function write(root: string, { path, text, set }: Change): Promise<void> {
  if (text === undefined) return;
  try {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await writeFile(join(root, path), text, { flag: set ? 'w' : 'wx' });
  } catch (error) {
    throw new Failure(
      'unavailable',
      `${quote(path)} cannot be written: ${quote(explain(error))}.`,
      'Mend that, and run `plate init` again.',
    );
  }
}

async function withRemote({ world: { github }, ruled }: Remote, setup: Setup): Promise<Setup> {
  const known = ruled?.repository.target.name === setup.target;
  return withSettings(github, known ? await withRules(github, ruled.repository, ruled.rules, setup) : setup);
}

/** Sets a repository up, keeping what it has. The files are left uncommitted, for a person to read. */
export async function init({ cwd, choices, dryRun, connect }: Request): Promise<Initialised> {
  const { root, files, branch } = await readWorkingTree(cwd, isRead);
  const { classification } = parseWtf(files.get(WTF)?.text);
  const { remote, left } = await reach(connect);
  const defaultBranch = remote?.defaultBranch ?? branch;
  const requiresChecks = Boolean(remote?.ruled?.rules.checks.length);
  const { changes, commands, ...surveyed } = survey({ files, defaultBranch, requiresChecks }, starter(), choices);
  const procedures = [...files].flatMap(([path, { text }]) =>
    isProcedure(path) ? { name: posix.basename(path), text } : [],
  );
  const after = { ...surveyed.after, catalog: catalogOf(procedures) };

  if (!dryRun) for (const change of changes) await write(root, change);
  const done = remote && (await prepareRemote({ ...remote, world: { ...remote.world, dryRun } }, classification));

  const discussionsOn = remote && (remote.discussionsOn || done?.turnedOn);
  const { findings, unchecked } = diagnose(remote ? await withRemote(remote, { ...after, discussionsOn }) : after);
  const written = changes.filter(({ text }) => text !== undefined).map(({ path }) => path);
  const pending = [
    ...new Set([
      ...written,
      ...(await uncommitted(
        root,
        changes.map(({ path }) => path),
      )),
    ]),
  ];
  const commit = {
    kind: 'commit',
    message: `The engine reads only what is on ${quote(defaultBranch)}.`,
    fix: `Review, commit and push ${[...new Set(pending.map((path) => quote(path.split('/')[0] ?? path)))].join(' and ')}.`,
  };
  const { engine } = after.config;
  return {
    dryRun,
    files: changes.map(({ path, text, set }) => ({
      path,
      action: text === undefined ? 'kept' : set ? 'updated' : 'created',
      set,
    })),
    labels: done?.created ?? [],
    discussionsTurnedOn: done?.turnedOn ?? false,
    commands: {
      setup: engine.setup,
      test: engine.test,
      toCome: Boolean(commands.toCome) && !choices.test && engine.test === commands.test,
    },
    preview: previewOf(after),
    todo: [...left, ...(done?.left ?? []), ...findings, ...(pending.length > 0 ? [commit] : [])],
    unchecked: unchecked.filter(({ kind }) => kind !== 'rules' || remote?.ruled),
  };
}
