import { group, info, setFailed, setOutput, summary, warning } from '@actions/core';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { GitHub } from '../../app/access.js';
import { connect, type World } from '../../app/connect.js';
import { runCycles, sayWaits } from '../../app/cycle.js';
import { prepareJob, type Upload, workJob } from '../../app/job.js';
import { status, tick, type Ticked, wake } from '../../app/requests.js';
import { explain, Failure } from '../../core/failure.js';
import { decodeOrder, encodeOrder } from '../../core/work/order.js';
import { tickSummary } from '../../report/dashboard.js';
import { iterateLines } from '../../report/iterate.js';
import { type Change, changeOf, NO_CHANGE, outputsOf } from '../../report/outputs.js';
import { type Status, statusLines, tickReport } from '../../report/status.js';
import { interruption } from '../interruption.js';
import { logLine } from '../log-line.js';
import type { ActionInputs } from './inputs.js';
import { runnerKit } from './kit.js';
import { showRuns } from './procedure-runs.js';

const upload: Upload = async (name, files, folder, retentionDays) => {
  // Only a work job needs this client, and it is most of the bundle.
  const { default: artifacts } = await import('@actions/artifact');
  // The client is talkative, so its lines are folded.
  await group(`Uploading ${name}`, () => artifacts.uploadArtifact(name, files, folder, { retentionDays }));
};

function warn(error: unknown): void {
  warning(explain(error));
}

function setStatus(report: Status, change: Change): void {
  for (const [name, value] of Object.entries({ ...outputsOf(report, change), report })) setOutput(name, value);
}

async function conclude(world: World, ticked: Ticked): Promise<void> {
  setOutput(
    'matrix',
    ticked.orders.map((order) => ({ name: order.hold.id, order: encodeOrder(order) })),
  );
  setStatus(tickReport(ticked), world.dryRun ? NO_CHANGE : changeOf(ticked));
  if (process.env.GITHUB_STEP_SUMMARY) await summary.addRaw(tickSummary(ticked, world.dryRun)).write();
  await showRuns(ticked.runs, world.say, upload);
  // The schedule still comes, so a run that cannot be started fails nothing that is under way.
  if (ticked.again) await wake(world).catch(warn);
}

function workspace(): string {
  const folder = process.env.GITHUB_WORKSPACE;
  if (!folder) throw new Failure('input', 'GITHUB_WORKSPACE is not set.', 'Run this command in a workflow.');
  return folder;
}

async function iterateHere(world: World, goal: ActionInputs['goal'], order: string): Promise<void> {
  if (world.dryRun) {
    world.say('Started the agent on its goal.');
    return;
  }
  const { defaultPlate, iterate, iterateJob } = await import('../../app/iterate.js');
  const request = { ...goal, cwd: workspace(), kit: world.kit, signal: interruption() };
  const report = order
    ? await iterateJob(world, decodeOrder(order), request, upload)
    : await iterate({ ...request, plate: await defaultPlate(world) });
  for (const line of iterateLines(report)) world.say(line);
  setOutput('report', report);
  if (!report.ok) setFailed('The goal was not reached.');
}

async function perform(world: World, { command, run, order, goal }: ActionInputs): Promise<void> {
  switch (command) {
    case 'tick': {
      const ticked = await tick(world, { ...run, reach: 'admit' }).catch(async (error: unknown) => {
        await (await import('../../app/come-back.js')).comeBack(world, run, error).catch(warn);
        throw error;
      });
      sayWaits(world, ticked, undefined, true);
      return conclude(world, ticked);
    }
    case 'cycle':
      return conclude(world, {
        ...(await runCycles(world, run, { maxCycles: 1, signal: interruption() })),
        orders: [],
      });
    case 'hold': {
      const ticked = await tick(world, {
        risk: run.risk,
        riskTypedBy: run.riskTypedBy,
        reach: 'requests',
        iterate: true,
      });
      sayWaits(world, ticked, undefined, true);
      // Whatever else is ready is for the engine's own workflow.
      return conclude(world, { ...ticked, again: false });
    }
    case 'iterate':
      return iterateHere(world, goal, order);
    case 'prepare':
      return prepareJob(world, decodeOrder(order), workspace());
    case 'work':
      return workJob(world, decodeOrder(order), interruption(), upload);
    case 'wake':
      return wake(world);
    case 'status': {
      const report = await status(world);
      for (const line of statusLines(report)) info(logLine(line));
      setStatus(report, NO_CHANGE);
    }
  }
}

export async function runCommand(inputs: ActionInputs, github: GitHub): Promise<void> {
  const { command, dryRun } = inputs;
  const world = connect({
    env: process.env,
    host: command === 'cycle' ? 'step' : 'workflow',
    folder: await mkdtemp(join(process.env.RUNNER_TEMP ?? tmpdir(), 'plate-')),
    kit: runnerKit(inputs),
    credential: github,
    say: (sentence) => {
      info(logLine(sentence, dryRun));
    },
    dryRun,
  });
  await perform(world, inputs);
}
