import { zipSync } from 'fflate';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { workJob } from '../../src/app/job.js';
import { artifactName } from '../../src/core/work/result.js';
import { tick } from '../../src/tick/tick.js';
import { apart } from './epics.js';
import { Story } from './story.js';

const WORKFLOW = "on: workflow_dispatch\njobs:\n  tick:\n    runs-on: ubuntu-latest\n    steps: [{ run: 'true' }]\n";

/** A workflow run whose tick has admitted some Traces, from #10 on. `leg`, `result` and `upload` are those of #10. */
export async function admitted(traces = 1) {
  const story = await Story.begin({
    features: apart(traces),
    files: { '.github/workflows/autonomy.yml': WORKFLOW },
    engine: { hold_tokens: 1000, max_parallel: 4 },
  });
  const { actions, writer, tokens } = story.github;
  const newRun = () => (writer.dispatch('autonomy.yml'), actions.queued().at(-1)!);
  const run = newRun();
  const runner = (attempt = 1) =>
    story.connect(tokens.app, { GITHUB_RUN_ID: String(run.id), GITHUB_RUN_ATTEMPT: String(attempt) });
  const ticking = actions.startJob(run, { name: 'autonomy / tick' });
  const { orders } = await tick(runner(), { reach: 'admit' });
  ticking.complete();
  const legs = orders.map((order) => {
    const leg = () => actions.queueJob(run, { name: `autonomy / ${order.hold.id} / work` });
    const result = async (attempt = 1) => {
      let files: Record<string, Uint8Array> = {};
      await workJob(runner(attempt), order, new AbortController().signal, async (_, paths) => {
        files = Object.fromEntries(paths.map((path) => [basename(path), readFileSync(path)]));
      });
      return files;
    };
    const upload = (files: Record<string, Uint8Array>, to = run) =>
      actions.addArtifact(to, artifactName(order.hold.id), zipSync(files));
    return { order, leg, result, upload };
  });
  const charged = () => Object.values(story.ledger.spend)[0]?.tokens;
  return { story, actions, run, newRun, charged, legs, ...legs[0]! };
}
