import type { LocalGitHub } from '../github/index.js';
import { DAY } from '../github/model/clock.js';
import type { Row } from './row.js';
import { Shop } from './shop.js';

/** A Skeleton's pull request waits for a review, and a second Feature waits for the first. */
export async function awaitingReview(): Promise<Shop> {
  const shop = await Shop.open([
    { number: 2, traces: [4] },
    { number: 3, traces: [5, 6], blockedBy: [2] },
  ]);
  shop.github.protect({ requiredReviews: 1 });
  await shop.play();
  if (!shop.runner.waits.some(({ issue, reason }) => issue === 4 && /review|approv/.test(reason)))
    throw new Error(`Nothing awaits a review:\n${JSON.stringify(shop.runner.waits)}`);
  return shop;
}

/** Other people's work, spread evenly over some days. Each pull request is closed, and each fifth issue has a comment. */
export function addHistory(github: LocalGitHub, days: number, issues: number, pulls: number): void {
  const { writer, clock } = github;
  if (!writer.sha('other')) writer.commit('other', { 'other.txt': 'other\n' });
  for (let made = 0; made < issues; made++) {
    clock.advance((days * DAY) / issues);
    const { number } = writer.rest('POST /repos/{owner}/{repo}/issues', { title: `Earlier work ${made}` });
    if (made % 5 === 0) writer.comment(number, 'Done.');
    writer.updateIssue(number, { state: 'closed' });
    if (made % (issues / pulls) > 0) continue;
    const { number: pull } = writer.openPull({ head: 'other' });
    writer.rest('PATCH /repos/{owner}/{repo}/pulls/{pull_number}', { pull_number: pull, state: 'closed' });
  }
  for (const workflow of ['CI', 'autonomy.yml'])
    for (const run of github.actions.queued(workflow)) github.actions.cancelRun(run);
}

/** What the schedule's run and all that follows from it come to. */
export async function scheduledRun(shop: Shop) {
  const [jobs, asked] = [shop.jobs, shop.stage.model.turns.length];
  await shop.lookAgain();
  const { counts, log } = shop.github.traffic;
  const git = log.filter(({ service }) => service === 'git').length;
  return { ...counts, git, jobs: shop.jobs - jobs, modelCalls: shop.stage.model.turns.length - asked };
}

/** The requests of a tick with the nightly and weekly procedures due, and of one a day later with the nightly ones alone. */
async function nights(shop: Shop): Promise<{ weekly: number; nightly: number }> {
  shop.github.clock.advance(7 * DAY);
  const weekly = (await scheduledRun(shop)).requests;
  shop.github.clock.advance(DAY);
  return { weekly, nightly: (await scheduledRun(shop)).requests };
}

export async function measure(): Promise<Row[]> {
  const shop = await awaitingReview();
  try {
    const { jobs, modelCalls, writes, git, requests, points } = await scheduledRun(shop);
    // Others' branches are as old on both sides, and the procedures have made their first proposals.
    addHistory(shop.github, 35, 1, 1);
    await scheduledRun(shop);
    const early = await nights(shop);
    addHistory(shop.github, 364, 10_000, 500);
    await scheduledRun(shop);
    const late = await nights(shop);
    const idle = await scheduledRun(shop);
    return [
      {
        measure: 'Idle tick, with an Epic awaiting review',
        target: '1 job, 0 tokens, 0 writes, no clone, at most 4 requests',
        measured: `${jobs} job, ${modelCalls} model calls, ${writes} writes, ${git} git requests, ${requests} requests (${points} points)`,
        met: jobs === 1 && modelCalls + writes + git === 0 && requests <= 4,
      },
      {
        measure: 'A tick after 10,000 closed issues and a year of history',
        target: 'the same requests as on day one',
        measured: `idle: ${idle.requests} against ${requests}; nightly procedures: ${late.nightly} against ${early.nightly}; weekly ones too: ${late.weekly} against ${early.weekly}`,
        met: idle.requests <= requests && late.nightly <= early.nightly && late.weekly <= early.weekly,
      },
    ];
  } finally {
    await shop.stage.close();
  }
}
