import { findCaller } from '../../../core/setup/caller.js';
import { neededChecks, producersOf } from '../../../core/setup/producers.js';
import type { Setup, SetupFiles } from '../../../core/setup/setup.js';
import { readWorkflow } from '../../../core/setup/workflow.js';
import type { Rules } from '../../../core/stack/pull.js';
import type { GitHub } from '../../../github/client.js';
import { isBot } from '../../../github/people.js';
import type { Repository } from '../../../github/repository.js';
import {
  readActionsMayOpenPulls,
  readOwnWorkflows,
  readReported,
  readSecrets,
  readTargetRules,
  readVariables,
  readWorkflowState,
} from '../../../github/settings.js';
import type { Diagnosis } from '../../../report/doctor.js';
import type { Inspection } from '../../inspection.js';
import { checkConfig } from '../config.js';
import { checkBudget } from './budget.js';
import { checkCaller } from './caller.js';
import { checkCi } from './ci.js';
import { checkDeploys } from './deploys.js';
import { checkKeys } from './key.js';
import { checkPermissions } from './permissions.js';
import { checkPlate } from './plate.js';
import { checkProcedures } from './procedures.js';
import { checkRequired } from './required.js';
import { checkRivals } from './rival.js';
import { checkRules } from './rules.js';
import type { SetupCheck } from './verdict.js';

const CHECKS: readonly SetupCheck[] = [
  checkPlate,
  checkCaller,
  checkPermissions,
  checkKeys,
  checkBudget,
  checkCi,
  checkRequired,
  checkRules,
  checkDeploys,
  checkRivals,
  checkProcedures,
];

export function diagnose(setup: Setup): Diagnosis {
  const diagnosis: Diagnosis = { findings: [], unchecked: [] };
  for (const check of CHECKS)
    for (const { unchecked, ...note } of check(setup)) diagnosis[unchecked ? 'unchecked' : 'findings'].push(note);
  return diagnosis;
}

/** Adds the settings that only a person's token can read. */
export async function withSettings(github: GitHub, setup: Setup): Promise<Setup> {
  if (!setup.caller) return setup;
  const [secrets, variables, actionsMayOpenPulls] = await Promise.all([
    readSecrets(github),
    readVariables(github),
    readActionsMayOpenPulls(github),
  ]);
  return { ...setup, secrets, variables, actionsMayOpenPulls };
}

/** Adds what only a repository with commits has. */
export async function withRules(github: GitHub, repository: Repository, known: Rules, setup: Setup): Promise<Setup> {
  const ruled = { ...setup, rules: await readTargetRules(github, repository, known) };
  const explained = neededChecks(ruled).every((name) => producersOf(ruled, name).length > 0);
  return explained ? ruled : { ...ruled, reported: await readReported(github, repository.target.oid) };
}

/** What would stall a night's work in the repository as GitHub has it. */
export async function checkSetup(inspection: Inspection): Promise<Diagnosis> {
  const { github, repository, snapshot } = inspection;
  const { viewer, policy, target, plate, discussionsOn } = repository;
  const workflows = repository.workflows.map(readWorkflow);
  const caller = findCaller(
    target.name === policy.name ? workflows : (await readOwnWorkflows(github)).map(readWorkflow),
  );
  const files: SetupFiles = {
    config: snapshot.config,
    hasPlate: plate !== undefined,
    target: target.name,
    workflows,
    caller,
    catalog: snapshot.catalog,
  };
  const actor = viewer === 'github-actions[bot]' ? 'actions' : isBot(viewer) ? 'app' : 'person';
  const setup = await withRules(github, repository, snapshot.rules, {
    ...files,
    discussionsOn,
    // From a laptop, this token is not the workflow's.
    actor: snapshot.run.owner.host === 'cli' && caller ? undefined : actor,
    callerState: caller && (await readWorkflowState(github, caller.workflow.path)),
  });
  const { findings, unchecked } = diagnose(actor === 'actions' ? setup : await withSettings(github, setup));
  return { findings: [...findings, ...(files.hasPlate ? await checkConfig(inspection) : [])], unchecked };
}
