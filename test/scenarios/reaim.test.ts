import { expect, it, onTestFinished } from 'vitest';
import { startModel } from '../model/server.js';
import { EPIC, type TraceSketch } from './epics.js';
import { Story } from './story.js';

const step = (trace: number) => `Step ${trace} works`;
const planOf = (story: Story) =>
  story.github.writer
    .issue(2)
    .body!.match(/^\d\. .*/gm)!
    .map((line) => line.replace(/☄️.*\(claims/, '(claims'));

/** #10 has joined and revealed something, and the agent has answered with `proposal`. */
async function reaimed(proposal: object | string, rest: (number | TraceSketch)[] = [11, 12]) {
  const story = await Story.begin({ features: [{ number: 2, traces: [10, ...rest] }] });
  story.script(10, "build; printf 'Revealed:\\n- Prices are in cents.\\n'");
  const answer = typeof proposal === 'string' ? proposal : `\`\`\`json\n${JSON.stringify(proposal)}\n\`\`\``;
  story.script(2, `cat <<'END'\n${answer}\nEND`);
  await story.run({ until: () => story.inFlight.includes('reaim 2') });
  story.ci();
  await story.tick();
  expect(story.inFlight).toEqual(['reaim 2']);
  await story.work();
  return story;
}

it("ticks the plan with no agent when nothing was revealed, and keeps a person's edit made while it writes", async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [10] }] });
  const { writer, faults } = story.github;
  const typed = writer.issue(2).body!.replaceAll('\n', '\r\n');
  writer.updateIssue(2, { body: typed });
  const add = (text: string) => () => writer.updateIssue(2, { body: writer.issue(2).body + text });
  faults.add({
    match: ({ body }) => JSON.stringify(body ?? '').includes('userContentEdits'),
    effect: { before: add('Since the tick read it.\r\n') },
  });
  faults.add({ match: 'mutation updateIssue', effect: { before: add('Just before the write.') } });

  await story.run();

  expect(writer.issue(2).body).toBe(
    `${typed.replace('1. [ ]', '1. [x]')}Since the tick read it.\r\nJust before the write.`,
  );
  expect([story.agentRuns, story.comments(2)]).toEqual([['build 10'], []]);
  await story.expectDelivered();
});

it('leaves an audit comment when the plan holds, and passes the finding on', async () => {
  const story = await reaimed('The plan still fits.', [11]);
  await story.run();
  expect(story.brief(2)).toMatch(/Prices are in cents[^]*"trace":11/);
  expect(story.brief(11)).toContain('Prices are in cents');
  expect(story.comments(2)).toEqual([
    expect.stringMatching(/## Re-aim \(headless\) — after Trace #10 — \d{4}-[^]*the plan holds/),
  ]);
  await story.expectDelivered();
});

it('reorders and re-batches unstarted Traces, opens an issue for a new item, and carries areas and risk along', async () => {
  const plan = [
    { trace: 13, claims: [step(13), step(11)] },
    { summary: 'Split @admin, fixes #1', claims: [step(12)], areas: ['src/split.mjs'] },
  ];
  const story = await reaimed({ why: 'Cents change the order.', plan }, [
    { number: 11, labels: ['risk:high'] },
    12,
    13,
  ]);
  const { writer, faults } = story.github;
  const before = writer.issue(2).body!;
  faults.add({ match: /POST \S+\/issues$/, effect: 'drop-reply' });
  await story.tick();
  expect(story.log.join()).toContain('Starting the tick again');

  const [made, ...twins] = writer.issues('open').filter(({ number }) => number > 13);
  expect(twins).toEqual([]);
  expect(made).toMatchObject({
    title: '☄️ Trace: Split @ admin, fixes no. 1',
    parent_issue_url: expect.stringMatching(/\/2$/),
  });
  expect(planOf(story)).toEqual([
    '1. [x] (claims: "Step 10 works") #10',
    '2. [ ] (claims: "Step 13 works", "Step 11 works") #13',
    `3. [ ] (claims: "Step 12 works") #${made!.number}`,
  ]);
  const unowned = (body: string) => body.replace(/^\d\. .*\n/gm, '');
  expect(unowned(writer.issue(2).body!)).toBe(unowned(before));
  expect([11, 12].map((trace) => writer.issue(trace).state_reason)).toEqual(['not_planned', 'not_planned']);
  expect(writer.labels(13)).toContain('risk:high');
  expect(writer.issue(13).body).toMatch(/Scenario: Step 11 works[^]*`src\/t11.mjs`/);
  expect(story.inFlight).toEqual(['build 13', `build ${made!.number}`]);
  expect(story.orders[1]?.brief).toContain('Scenario: Step 12 works\n  Given an empty cart');
  expect(story.comments().join()).not.toContain('### Findings');
  await story.expectAtRest();
});

const LOOSER = 'Scenario: Step 12 works\n  Then something happens';

it.each([
  ['drop `Step 12 works`', { plan: [{ trace: 11, claims: [step(11)] }] }],
  ['reword `Step 12 works`', { scenarios: [{ change: 'reword', name: step(12), gherkin: LOOSER }] }],
  [
    'add `Refunds`',
    {
      plan: [
        { trace: 11, claims: [step(11)] },
        { trace: 12, claims: [step(12), 'Refunds'] },
      ],
    },
  ],
])('asks before it would %s, and holds only the Trace concerned', async (change, proposal) => {
  const story = await reaimed(proposal);
  const { writer } = story.github;
  const before = [writer.issue(2).body, writer.issue(12).body];
  await story.tick();
  expect(story.comments().join()).toContain(`the agent proposes to ${change} in #2`);
  expect(story.inFlight).toEqual(['build 11']);
  await story.expectAtRest();

  writer.comment(EPIC, '/plate answer 1 keep');
  await story.tick();
  expect([writer.issue(2).body, writer.issue(12).body]).toEqual(before);
  expect(story.inFlight).toEqual(['build 11', 'build 12']);
  await story.expectAtRest();
});

it('changes the scenarios once a writer accepts', async () => {
  const scenarios = [
    { change: 'drop', name: step(11) },
    { change: 'reword', name: step(12), gherkin: LOOSER },
    { change: 'add', name: 'Refunds', gherkin: 'Scenario: Refunds\n  Then money returns' },
  ];
  const story = await reaimed({ scenarios });
  const { writer } = story.github;
  await story.tick();
  writer.comment(EPIC, '/plate answer 1 Yes, but keep the last');
  await story.tick();
  expect(story.comments().at(-1)).toContain('Question 1 stays open');
  writer.comment(EPIC, '/plate answer 1 Yes, do that');
  await story.tick();

  expect(writer.issue(2).body).toContain(`${LOOSER}\n\nScenario: Refunds\n  Then money returns\n\`\`\``);
  expect(writer.issue(2).body).not.toContain('Step 11');
  expect(planOf(story).at(-1)).toContain('(claims: "Refunds")');
  expect(story.comments(2).join()).toContain('a person accepted it');
  expect(story.orders[0]?.brief).toContain(LOOSER);
  await story.expectAtRest();
});

const answering = (proposal: object) => `cat <<'END'\n\`\`\`json\n${JSON.stringify(proposal)}\n\`\`\`\nEND`;
const SWAP = { plan: [12, 14, 13].map((trace) => ({ trace, claims: [step(trace)] })) };

/** With a metered agent, #11 and #12 are being built, and #11 will reveal something. The other two wait for it. */
async function revealing(reaim: string) {
  const model = await startModel(() => ({ say: 'Never said.' }));
  onTestFinished(model.close);
  const later = [13, 14].map((number) => ({ number, buildsOn: [11] }));
  const features = [{ number: 2, traces: [10, 11, 12, ...later] }];
  const story = await Story.begin({
    features,
    autonomy: { cost_ceiling_usd: null },
    engine: { provider_url: model.url },
  });
  story.world.kit.key = model.key;
  story.script(11, "build; echo 'Revealed: Prices are in cents.'");
  story.script(2, reaim);
  await story.run({ until: () => story.inFlight.includes('build 11') });
  return story;
}

it("re-aims in the build's own job, and keeps nothing that the agent changes meanwhile", async () => {
  const story = await revealing(`echo 1 > stray.txt; ${answering(SWAP)}`);
  await story.work(11);
  await story.tick();
  expect(story.brief(2)).toMatch(/#11: `Prices are in cents[^]*"trace":13/);
  expect(story.agentRuns).toEqual(['build 10', 'build 11', 'reaim 2']);
  expect(story.inFlight).toEqual(['build 12', 'build 14', 'build 13']);
  expect(story.comments(2)).toEqual([expect.stringContaining('after Trace #11')]);
  expect(story.github.writer.file('stray.txt', story.pull(11).head.ref)).toBeUndefined();
  await story.expectAtRest();
});

it.each([
  ['its agent fails', 'exit 1', false],
  [
    'it takes a claim from a Trace that has started',
    answering({ plan: [{ trace: 13, claims: [12, 13, 14].map(step) }] }),
    false,
  ],
  ['a scenario has changed meanwhile', answering(SWAP), true],
])('keeps the build, and re-aims in a job of its own, when %s', async (_, reaim, edited) => {
  const story = await revealing(reaim);
  const { writer } = story.github;
  await story.work(11);
  if (edited)
    writer.updateIssue(2, { body: writer.issue(2).body!.replace('Scenario: Step 14 works', '$&\n  Given a coupon') });
  await story.tick();
  expect(story.pulls.at(-1)).toMatch(/^11 on/);
  expect([story.inFlight, story.comments(2)]).toEqual([['build 12', 'reaim 2'], []]);
  await story.expectAtRest();
});

it('keeps the findings of two Traces that one tick collects', async () => {
  const story = await revealing('echo It fits.');
  story.script(12, "build; echo 'Revealed: Carts expire.'");
  await story.work();
  await story.tick();
  expect(story.ledger.items[2]?.revealed).toEqual(['#11: Prices are in cents.', '#12: Carts expire.']);
});
