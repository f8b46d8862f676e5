import { expect, it } from 'vitest';
import { EPIC, PRICING, STOCK } from '../demo/epic.js';
import { pullsFor } from '../demo/outcome.js';
import type { LocalGitHub } from '../github/index.js';
import { textOf } from '../workflows/files.js';
import { expectDelivered, setStage } from './stage.js';
import type { Stage } from './stage.js';

const authors = (github: LocalGitHub) => [...new Set(github.writer.pulls().map((pull) => pull.user?.login))];
const eventsThatRanJobs = (github: LocalGitHub) =>
  new Set(github.actions.runs({ workflow: 'autonomy.yml' }).flatMap((run) => (run.jobs.length > 0 ? run.event : [])));

async function planAndApprove({ github, runner }: Stage): Promise<void> {
  github.writer.comment(EPIC, '/plate plan');
  await runner.settle();
  expect(github.writer.comments(EPIC).at(-1)?.body).toContain('/plate go');
  expect(github.writer.branches()).toEqual(['main']);
  github.writer.comment(EPIC, '/plate go');
}

/** Returns with #12 still building. */
async function letElevenOvertakeTwelve({ github, runner, gates }: Stage): Promise<void> {
  gates.hold(11);
  gates.hold(12);
  await runner.until('#11 and #12 build side by side', () => gates.starts(11) > 0 && gates.starts(12) > 0);
  gates.release(11);
  await runner.until('#11 has a pull request', () => pullsFor(github, 11).length > 0);
  expect(pullsFor(github, 12)).toEqual([]);
  expect(gates.starts(13)).toBe(0);
}

it('delivers the Epic unattended through the template, as a GitHub App', async () => {
  const stage = await setStage({
    features: [PRICING, STOCK],
    configure: ({ app }) => ({ vars: { PLATE_APP_ID: String(app.id) }, secrets: { PLATE_APP_KEY: app.privateKey } }),
  });
  const { github, runner, gates } = stage;

  await planAndApprove(stage);
  await letElevenOvertakeTwelve(stage);
  // The run that admitted #12 is still going, so a later run opened that pull request.
  const running = github.actions.runs().flatMap((run) => run.jobs.filter(({ check }) => check.status !== 'completed'));
  expect(running.map(({ check }) => check.name)).toContainEqual(
    expect.stringMatching(/^autonomy \/ build-12-\w+ \/ work$/),
  );
  gates.release(12);
  await runner.settle();

  expect(authors(github)).toEqual([github.app.login]);
  expect(github.actions.held()).toEqual([]);
  // Its own merges start no job.
  expect(eventsThatRanJobs(github)).toEqual(new Set(['issue_comment', 'workflow_dispatch', 'workflow_run']));
  await expectDelivered(stage);
});

it('delivers an Epic through the template with GITHUB_TOKEN alone, once a person approves the held CI', async () => {
  const stage = await setStage({ features: [STOCK] });
  const { github, runner } = stage;

  await planAndApprove(stage);
  await runner.settle();

  const [pull] = pullsFor(github, STOCK.number);
  const held = github.actions.held().filter((run) => run.headSha === pull?.head.sha);
  expect(pull).toMatchObject({ state: 'open', base: { ref: 'main' } });
  expect(held).toHaveLength(1);
  expect(github.writer.discussions()[0]?.body).toMatch(
    /Approve the run on its Checks tab.*a GitHub App or a personal token/,
  );

  for (const run of held) github.actions.approve(run);
  await runner.settle();

  expect(authors(github)).toEqual(['github-actions[bot]']);
  await expectDelivered(stage);
});

it('delivers the Epic unattended from one bare step, with a personal token', async () => {
  const stage = await setStage({
    features: [PRICING, STOCK],
    workflow: textOf('test/e2e/one-step.yml'),
    configure: ({ tokens }) => ({ secrets: { PLATE_TOKEN: tokens.admin } }),
  });
  const { github, runner, gates } = stage;

  await planAndApprove(stage);
  await letElevenOvertakeTwelve(stage);
  gates.release(12);
  await runner.settle();

  expect(authors(github)).toEqual(['admin']);
  await expectDelivered(stage);
});
