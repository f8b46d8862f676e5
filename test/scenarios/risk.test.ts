import { describe, expect, it } from 'vitest';
import { EPIC, type FeatureSketch } from './epics.js';
import { Story } from './story.js';

const one = (labels: string[] = []): FeatureSketch[] => [
  { number: 2, traces: [{ number: 10, labels }], delivery: 'trunk' },
];

describe('the knob', () => {
  it('keeps a pull request above the tolerance for a person while building goes on', async () => {
    const story = await Story.begin({
      features: [{ number: 2, traces: [10, { number: 11, labels: ['Risk:High'] }, 12] }],
    });
    await story.run();
    expect(story.pulls).toEqual(['10 on 2 merged', '11 on 2', '12 on 11']);
    expect(story.github.writer.labels(story.pull(11).number).map((label) => label.toLowerCase())).toEqual([
      'risk:high',
    ]);
    expect(story.waits).toContain('#11 waits: its risk is `high`, above the tolerance of `medium`');
    await story.expectAtRest();

    story.github.writer.merge(story.pull(11).number);
    await story.run();
    expect(story.pulls.at(-1)).toBe('2 on main');
    expect(story.waits).toContain('#2 waits: its risk is `high`');
    await story.expectAtRest();
  });

  it.each(['risk:critical', 'risk:mediun', 'need:human-review'])(
    'never merges a pull request labelled %s',
    async (label) => {
      const story = await Story.begin({ features: one(), autonomy: { risk_tolerance: 'high' } });
      await story.run({ until: () => story.pulls.length > 0 });
      story.github.writer.label(story.pull(10).number, label);
      await story.run();
      expect(story.pulls).toEqual(['10 on main']);
      expect(story.waits).toContain('by hand');
      await story.expectAtRest();
    },
  );

  it('never merges a pull request to which someone pushed the rename of a protected file', async () => {
    const story = await Story.begin({ features: one(), files: { 'SPEC.md': 'The whole of the law.\n' } });
    await story.run({ until: () => story.pulls.length > 0 });
    story.github.writer.commit(story.pull(10).head.ref, { 'SPEC.md': null, 'notes.md': 'The whole of the law.\n' });
    await story.run();
    expect(story.waits).toContain('it changes protected paths (`SPEC.md`)');
    expect(story.github.writer.labels(story.pull(10).number)).toEqual(['risk:critical']);
    await story.expectAtRest();
  });

  it('is off with no `autonomy` section, and `/plate go` says how to turn it on', async () => {
    const story = await Story.begin({ features: one(), autonomy: null });
    await story.run();
    expect(story.agentRuns).toEqual([]);
    expect(story.comments().join()).toMatch(/the risk tolerance is `off`. Set `autonomy.risk_tolerance`/);
    await story.expectAtRest();
  });

  it('applies a `risk` input to the work that its run admits, and to no other', async () => {
    const story = await Story.begin({ features: [{ number: 2, traces: [10, 11], delivery: 'trunk' }], autonomy: null });
    await story.tick({ risk: 'low' });
    await story.run();
    expect(story.pulls).toEqual(['10 on main merged']);
    await story.expectAtRest();

    await story.tick({ risk: 'low', epic: EPIC });
    await story.run();
    await story.expectDelivered();
  });

  it('lets only a maintainer raise it on a manual dispatch', async () => {
    const story = await Story.begin({ features: one(['risk:high']) });
    story.github.addUser('keeper', 'maintain');
    await expect(story.tick({ risk: 'high', epic: EPIC, riskTypedBy: 'writer' })).rejects.toThrow(
      '`writer` may not raise it',
    );
    expect(story.github.traffic.writes).toEqual([]);

    await story.tick({ risk: 'high', epic: EPIC, riskTypedBy: 'keeper' });
    await story.run();
    await story.expectDelivered();
  });

  it.each([{ risk_tolerance: 'off' }, { enabled: false }])(
    'stops at %o whatever the input, and still saves finished work',
    async (autonomy) => {
      const story = await Story.begin({ features: one() });
      await story.tick();
      await story.work();
      story.configure({ autonomy });

      await story.tick({ risk: 'high' });
      expect(story.pulls).toEqual([]);
      expect(story.ledger.holds).toEqual({});
      await story.expectAtRest();

      story.configure({});
      await story.run();
      expect(story.agentRuns).toEqual(['build 10']);
      await story.expectDelivered();
    },
  );
});

describe("what is a person's", () => {
  const task = (story: Story) =>
    story.github.writer.issues('open').filter(({ number }) => story.github.writer.labels(number).includes('Task'));

  it.each([{ areas: ['.github/workflows/ci.yml'] }, { labels: ['risk:critical'] }, { labels: ['need:human-review'] }])(
    'hands a Trace with %o over as one Task, and lets the others join past it',
    async (trace) => {
      const story = await Story.begin({
        features: [{ number: 2, traces: [10, { number: 11, ...trace }, 12, { number: 13, buildsOn: [11] }] }],
      });
      await story.run();
      expect(story.agentRuns).toEqual(['build 10', 'build 12']);
      expect(story.pulls).toEqual(['10 on 2 merged', '12 on 2 merged']);
      expect(task(story)).toHaveLength(1);
      await story.expectAtRest();
    },
  );

  it('never pushes a result that touches a protected path, and puts its patch in the Task', async () => {
    const story = await Story.begin({ features: one(), engine: { protected_paths: ['billing/'] } });
    story.script(10, 'build; mkdir billing; echo 0 > billing/price');
    await story.run();
    expect(
      story.github.traffic.writes.filter(
        (write) => write.startsWith('git push') && !write.endsWith('refs/plate/ledger'),
      ),
    ).toEqual([]);
    expect(task(story)[0]?.body).toMatch(/`billing\/price`[^]*git apply[^]*\+\+\+ b\/billing\/price/);
    expect(story.github.writer.labels(10)).toEqual(['trace']);
    await story.expectAtRest();
  });
});
