import { type Setting, Story } from './story.js';

const workflow = (trigger: string) => ({
  '.github/workflows/ci.yml': `name: CI\non: ${trigger}\njobs:\n  build:\n    runs-on: ubuntu-latest\n    steps: [{ run: 'true' }]\n`,
});

/** A story whose CI is a workflow that the engine must find by itself. */
export async function withWorkflow(setting: Setting, trigger = 'pull_request') {
  const story = await Story.begin({
    ...setting,
    files: { ...workflow(trigger), ...setting.files },
    engine: { checks: undefined, ...setting.engine },
  });
  const ci = async () => {
    const queued = story.github.actions.queued();
    for (const run of queued) await story.github.actions.play(run);
    return queued.length > 0;
  };
  return { story, run: () => story.run({ ci }) };
}
