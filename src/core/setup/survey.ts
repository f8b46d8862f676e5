import { parseConfig } from '../config/config.js';
import type { Files } from '../proof/files.js';
import { ciFor, findCaller } from './caller.js';
import { callerFrom, SETUP_ACTION, setupActionFor } from './caller-file.js';
import { type Choices, completePlate } from './plate-file.js';
import type { SetupFiles } from './setup.js';
import { type Commands, detectCommands } from './toolchain.js';
import { readWorkflow, runsFor, type Workflow } from './workflow.js';

export const WORKFLOW = /^\.github\/workflows\/[^/]+\.ya?ml$/;
const MARKER = '.github/AUTONOMOUS_MODE';
const OTHER_CI =
  /^(\.circleci\/|\.buildkite\/|\.semaphore\/|\.woodpecker|\.(travis|drone|cirrus|gitlab-ci)\.yml$|Jenkinsfile$|azure-pipelines\.ya?ml$|\.?appveyor\.yml$|(bitrise|cloudbuild|codemagic)\.ya?ml$)/;

export interface Change {
  path: string;
  /** Absent for a file that stays as it is. */
  text?: string;
  /** For a `.plate` that exists, the keys that were set. */
  set?: string[];
}

export interface Ground {
  /** The working tree, with the text of `.plate`, the workflows and the manifests. */
  files: Files;
  defaultBranch: string;
  /** Whether the target's rules name any check. */
  requiresChecks: boolean;
}

/** The files that `init` ships, other than `.plate`. */
export interface Starter {
  workflow: string;
  /** By path. One is left out where a file differs from it only in letter case or extension. */
  documents: Readonly<Record<string, string>>;
}

export function workflowsIn(files: Files): Workflow[] {
  return [...files].flatMap(([path, { text = '' }]) => (WORKFLOW.test(path) ? readWorkflow({ path, text }) : []));
}

function stemOf(path: string): string {
  return path.toLowerCase().replace(/\.(md|ya?ml)$/, '');
}

/** What `init` changes in a working tree, and how the engine is set up once it has. */
export function survey(
  { files, defaultBranch, requiresChecks }: Ground,
  starter: Starter,
  choices: Choices,
): { changes: Change[]; after: SetupFiles; commands: Commands } {
  const paths = [...files.keys()];
  const existing = (path: string): string | undefined => paths.find((one) => stemOf(one) === stemOf(path));
  const unlessThere = (path: string, text: string): Change => {
    const there = existing(path);
    return there ? { path: there } : { path, text };
  };
  const plate = files.get('.plate')?.text;
  const target = parseConfig(plate).engine.target ?? defaultBranch;
  const workflows = workflowsIn(files);
  const caller = findCaller(workflows);
  const tests = ciFor(workflows, target);
  const ci = workflows.filter(
    (one) => one !== caller?.workflow && (tests.includes(one) || runsFor(one, 'push', 'feature/0-any')),
  );
  const commands = detectCommands(files);
  const noCi =
    ci.length === 0 &&
    !requiresChecks &&
    !workflows.some(({ error }) => error) &&
    !paths.some((path) => OTHER_CI.test(path));
  const { text, set } = completePlate({ plate, marker: files.has(MARKER), commands, noCi }, choices);
  const config = parseConfig(text);
  const changes: Change[] = [
    text === plate ? { path: '.plate' } : { path: '.plate', text, set: plate === undefined ? undefined : set },
  ];

  // One that cannot be parsed may be ours, and a second would then run beside it.
  const ours =
    caller?.workflow.path ??
    workflows.find(({ path, error }) => error && files.get(path)?.text?.includes('plate/autonomy'))?.path;
  if (ours) changes.push({ path: ours });
  else {
    const path = ['autonomy', 'plate', 'plate-autonomy']
      .map((name) => `.github/workflows/${name}.yml`)
      .find((one) => !existing(one));
    const install = config.engine.setup === commands.setup ? commands.install : undefined;
    const made = {
      path: path ?? `.github/workflows/plate-${workflows.length}.yml`,
      text: callerFrom(
        starter.workflow,
        ci.map(({ name }) => name),
        Boolean(install ?? existing(SETUP_ACTION)),
      ),
    };
    changes.push(made, ...(install ? [unlessThere(SETUP_ACTION, setupActionFor(install))] : []));
    workflows.push(readWorkflow(made));
  }
  changes.push(...Object.entries(starter.documents).map(([path, document]) => unlessThere(path, document)));
  return { changes, commands, after: { config, hasPlate: true, target, workflows, caller: findCaller(workflows) } };
}
