import { expect, it } from 'vitest';
import { startModel } from '../model/server.js';
import { Story } from './story.js';

const ONE = [{ number: 2, traces: [10], delivery: 'trunk' as const }];
const BREAK = `build; echo "export const value = 'pass $PLATE_PASS';" > src/t10.mjs`;
/** Defines `ask`, which sends one request through the meter. */
const ASK = `ask() { node -e "fetch('$PLATE_MODEL_URL/v1/chat/completions', { method: 'POST', headers: { authorization: 'Bearer $PLATE_MODEL_KEY' },
      body: JSON.stringify({ model: 'local', messages: [{ role: 'user', content: 'Hi' }] }) }).then(async (r) => { await r.text(); process.exit(+!r.ok) })"; }`;

it('gives failed verification another pass, with the failure, and shows scenarios and usage on the pull request', async () => {
  const story = await Story.begin({ features: ONE });
  story.script(10, `if [ $PLATE_PASS = 1 ]; then ${BREAK}; else build; fi`);
  await story.run();
  expect(story.agentRuns).toEqual(['build 10', 'build 10']);
  expect(story.brief(10)).toMatch(/Scenario: Step 10 works[^]*continuation 1\/3[^]*pass 1/);
  expect(story.pull(10).body).toContain(
    '| `Step 10 works` | `Step 10 works` in `test/t10.test.mjs` | passed | fails |',
  );
  expect(story.pull(10).body).toContain('| build | 2 | 300,000 tokens (not metered, so charged its hold) | $0.60 |');
  await story.expectDelivered();
});

it('asks for a reassessment after two failures with one cause, and stops at the third', async () => {
  const story = await Story.begin({ features: ONE, engine: { max_attempts: 1 } });
  story.script(10, BREAK);
  await story.run();
  expect(story.agentRuns).toHaveLength(3);
  expect(story.brief(10)).toContain('Reassess before you edit');
  expect(story.waits).toMatch(/1 attempt .* the tests fail in a fresh checkout/);
  await story.expectAtRest();
});

it('parks a blocked Trace at no attempt, then goes on from its work', async () => {
  const story = await Story.begin({ features: ONE });
  story.script(
    10,
    `echo 1 > half.txt; printf 'NEEDS_INPUT\\nquestion: Ask @all, round up?\\noptions: Up | Down\\ncontext: No rule'`,
  );
  await story.run();
  const blocked = { question: 'Ask @all, round up?', options: ['Up', 'Down'], context: 'No rule' };
  expect(story.ledger.items[10]).toMatchObject({ attempts: 0, blocked });
  expect(story.waits).toContain('question 1 is open. The agent of #10 asks: `Ask @all, round up?` It adds: `No rule`');
  await story.expectAtRest();

  story.script(10, 'build');
  story.github.writer.comment(10, '/plate retry #10');
  await story.run();
  expect(story.agentRuns).toEqual(['build 10', 'repair 10']);
  expect(story.github.writer.file('half.txt')).toBe('1\n');
  await story.expectDelivered();
});

it("briefs a later Trace with one prefix, the repository's instructions and what a merged Trace revealed", async () => {
  const files = { 'AGENTS.md': 'Use tabs.', 'CLAUDE.md': 'Use tabs.' };
  const story = await Story.begin({ features: [{ ...ONE[0]!, traces: [10, 11] }], files });
  story.script(10, `build; printf 'Revealed:\\n- Prices are in cents'`);
  await story.run();
  const [first, second] = [10, 11].map((issue) => story.brief(issue).split('# Trace #'));
  expect(second![0]).toBe(first![0]);
  expect(second![0]!.match(/Use tabs/g)).toHaveLength(1);
  expect(second![1]).toContain('#10: Prices are in cents');
  await story.expectDelivered();
});

it('saves the work of an agent that hangs, and continues it', async () => {
  const story = await Story.begin({ features: ONE, engine: { pass_minutes: 0.05 } });
  story.script(10, 'if [ -f half.txt ]; then build; else echo 1 > half.txt; sleep 600; fi');
  await story.run();
  expect(story.log.join('\n')).toContain('hung past');
  expect(story.agentRuns).toEqual(['build 10', 'repair 10']);
  await story.expectDelivered();
});

it("stops a metered command at its hold, charges the provider's count, and continues under a new hold", async ({
  onTestFinished,
}) => {
  const model = await startModel(() => ({ say: 'Go on.', tokens: { output: 2000 } }));
  onTestFinished(model.close);
  const prices = { local: { input: 1, output: 1 } };
  const story = await Story.begin({ features: ONE, engine: { provider_url: model.url, hold_tokens: 9000, prices } });
  story.world.kit.key = model.key;
  story.script(
    10,
    `${ASK}
    if [ -f half.txt ]; then ask; build; else echo 1 > half.txt; while ask; do :; done; exit 1; fi`,
  );
  await story.run();
  expect(story.log.join('\n')).toContain('The hold of 9,000 tokens');
  expect(story.agentRuns).toEqual(['build 10', 'repair 10']);
  expect(Object.values(story.ledger.spend)).toEqual([{ tokens: model.tokens(), usd: model.tokens() / 1e6 }]);
  await story.expectDelivered();
});

it('takes a rejected key for a fault, even from a command that exits as if all were well', async ({
  onTestFinished,
}) => {
  const model = await startModel(() => ({ say: 'Never said.' }));
  onTestFinished(model.close);
  const story = await Story.begin({ features: ONE, engine: { provider_url: model.url } });
  story.world.kit.key = 'a-revoked-key';
  story.script(10, `${ASK}; ask; echo Done.`);
  await story.run();
  expect(story.waits).toContain('The provider rejected the model key');
  expect([story.agentRuns, story.ledger.items[10]?.attempts]).toEqual([['build 10'], 0]);
  await story.expectAtRest();
});
