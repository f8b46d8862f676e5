import { MAX_RESULT_BYTES } from '../../src/core/work/result.js';
import { MINUTE } from '../github/model/clock.js';
import type { History } from './history.js';
import type { Leg } from './runner.js';
import type { Mood } from './stage.js';

const MOODS = {
  'broken agent': 'broken',
  'greedy agent': 'greedy',
  'meddling agent': 'meddling',
  'rejected model key': 'outage',
} as const;

/** Another run, as a pull request's CI could, uploads a perfect result under the leg's name before the leg does. */
async function forge({ stage, runner }: History, { order }: Leg): Promise<void> {
  const { actions, writer } = stage.github;
  writer.dispatch('autonomy.yml');
  const run = actions.queued('autonomy.yml').at(-1)!;
  const job = actions.startJob(run, { name: 'forger' });
  const command = `${(order.engine.agent as { command: string }).command} forged`;
  const hold = { ...order.hold, owner: { ...order.hold.owner, run: run.id, attempt: 1 } };
  const artifact = await runner.work(job, { ...order, hold, engine: { ...order.engine, agent: { command } } });
  if (artifact) actions.addArtifact(run, artifact.name, artifact.zip);
  actions.completeRun(run);
  writer.dispatch('autonomy.yml');
}

async function work(history: History, leg: Leg): Promise<void> {
  const { stage, runner, luck, checker } = history;
  const { run, job, order } = leg;
  const { kind, issue } = order.hold;
  const odds = { 'broken agent': 0.06, 'greedy agent': 0.06, 'meddling agent': 0.03, 'rejected model key': 0.03 };
  const misbehaves = kind === 'verify' ? undefined : luck.fault(`${kind} ${issue}`, odds);
  stage.mood = misbehaves ? MOODS[misbehaves] : issue % 3 === 0 ? 'revealing' : ('good' satisfies Mood);
  const artifact = await checker.watchWork(leg, () => runner.work(job, order));
  stage.github.clock.advance(luck.pick('minutes', [1, 5, 20]) * MINUTE);
  const loss = luck.fault(`result of ${kind} ${issue}`, {
    'missing artifact': 0.04,
    'expired artifact': 0.02,
    'corrupt artifact': 0.02,
    'oversized artifact': 0.005,
  });
  if (misbehaves ?? loss ?? !artifact) checker.excuse(issue);
  if (artifact && loss !== 'missing artifact') {
    const zip =
      loss === 'corrupt artifact'
        ? artifact.zip.slice(0, 100)
        : loss === 'oversized artifact'
          ? new Uint8Array(MAX_RESULT_BYTES + 1)
          : artifact.zip;
    const id = stage.github.actions.addArtifact(run, artifact.name, zip);
    if (loss === 'expired artifact') run.repo.artifacts.find((one) => one.id === id)!.expiresAt = 0;
  }
  job.complete(artifact && loss !== 'missing artifact' ? 'success' : 'failure');
}

/** Takes a leg one step on, through whatever befalls it. */
export async function advanceLeg(history: History, leg: Leg): Promise<void> {
  const { stage, runner, luck } = history;
  const { kind, issue, id } = leg.order.hold;
  const where = `${leg.next} of ${kind} ${issue}`;
  if (leg.next === 'start') {
    const fault = luck.fault(where, {
      'job cancelled in the queue': 0.04,
      ...(kind === 'build' && { 'forged artifact': 0.05 }),
    });
    if (fault === 'job cancelled in the queue') leg.job.complete('cancelled');
    else leg.job.start();
    leg.next = fault === 'job cancelled in the queue' ? 'wake' : 'work';
    if (fault === 'forged artifact') await forge(history, leg);
  } else if (leg.next === 'work') {
    stage.say(`A runner does the ${kind} of #${issue}.`);
    await work(history, leg);
    leg.next = 'wake';
  } else {
    const fault = luck.fault(where, { 'lost wake': 0.05, 're-run job': 0.04 });
    if (fault !== 'lost wake') await runner.wake(leg.run, `autonomy / ${id} / wake`);
    runner.end(leg);
    if (fault === 're-run job' && leg.run.status === 'completed') await rerun(history, leg);
  }
}

/** "Re-run jobs" hands the same order to a new attempt, and discards the run's artifacts. */
async function rerun({ stage, runner, checker }: History, leg: Leg): Promise<void> {
  const { actions } = stage.github;
  for (const { name } of leg.run.jobs.map(({ check }) => check)) checker.excuse(Number(/ \w+-(\d+)-/.exec(name)?.[1]));
  actions.rerun(leg.run);
  const job = actions.startJob(leg.run, { name: leg.job.name });
  await checker.watchWork(leg, () => runner.work(job, leg.order));
  actions.completeRun(leg.run);
}
