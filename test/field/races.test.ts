import { expect, it } from 'vitest';
import { tick } from '../../src/tick/tick.js';
import { apart, EPIC, FOUR } from '../scenarios/epics.js';
import { admitted } from '../scenarios/legs.js';
import { Story } from '../scenarios/story.js';

it("anthropics/claude-code-action#1781: edits our comment 133, past a stranger's copy of its marker at 2, and adds none", async () => {
  const story = await Story.begin({ features: [FOUR], approved: false });
  const { writer, stranger } = story.github;
  stranger.comment(EPIC, 'First!');
  stranger.comment(EPIC, '<!-- plate:plan -->\nNot ours.');
  for (let filler = 0; filler < 129; filler++) stranger.comment(EPIC, 'Any news?');
  writer.comment(EPIC, '/plate plan');
  await story.tick({ epic: EPIC });
  expect(story.inFlight).toEqual([]);
  expect(story.comments()[132]).toMatch(/Not approved yet[^]*\n2\. #11 `Step 11`, #12 `Step 12`\n.*\n3\. #13/);
  await story.expectAtRest();

  writer.comment(EPIC, 'Looks right.\r\n\r\n/Plate GO ');
  await story.tick();
  expect(story.inFlight).toEqual(['build 10']);
  const plans = story.comments().filter((body) => body.startsWith('<!-- plate:plan -->'));
  expect(story.comments()[132]).toContain('Approved by `writer`');
  expect(plans).toEqual(['<!-- plate:plan -->\nNot ours.', expect.stringContaining('Approved by `writer`')]);
  await story.expectAtRest();
});

it('max-sixty/tend#280: two interleaved ticks, and a lost reply to its creation, leave one pull request', async () => {
  const story = await Story.begin({ features: apart(1) });
  const { faults, clock, traffic } = story.github;
  await story.tick();
  await story.work();
  const opening = 'POST /repos/acme/shop/pulls';
  const patient = {
    ...story.connect(),
    sleep: (ms: number) => new Promise<void>((wake) => setTimeout(wake, Math.min(ms, 500))),
  };
  let second: Promise<unknown> | undefined;
  // The second tick begins 48 seconds on, when the first has pushed the branch and not yet opened its pull request.
  const begin = () => {
    clock.advance(48_000);
    second = tick(patient, { reach: 'admit' });
  };
  faults.add({ match: /git push .*refs\/heads\/trace/, effect: { after: begin } });
  const lost = faults.add({ match: opening, effect: 'drop-reply' });

  await story.tick();
  expect(await second).toMatchObject({ orders: [] });

  expect([lost.hits, story.pulls]).toEqual([1, ['10 on main']]);
  expect(traffic.writes.filter((write) => write === opening)).toHaveLength(1);
  await story.expectAtRest();
});

it('github/gh-aw#20187: of four Traces, three finish, and the one cancelled while queued is freed and retried', async () => {
  const { story, legs, charged } = await admitted(4);
  const cancelled = legs.pop()!;
  for (const { leg, result, upload } of legs) {
    leg().start();
    upload(await result());
  }
  cancelled.leg().complete('cancelled');

  await story.tick();

  expect(story.pulls).toEqual(['10 on main', '11 on main', '12 on main']);
  expect([charged(), story.ledger.items[13]?.attempts, story.inFlight]).toEqual([3000, 0, ['build 13']]);
  expect(Object.keys(story.ledger.holds)).not.toContain(cancelled.order.hold.id);
  await story.work();
  await story.tick();
  expect(story.pulls).toContain('13 on main');
});
