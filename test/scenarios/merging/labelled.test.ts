import { describe, expect, it } from 'vitest';
import { writeManaged } from '../../../src/core/procedures/managed.js';
import { begin, merged, offer, PROPOSAL } from './offers.js';

describe('a pull request labelled `auto-merge`', () => {
  it("is squashed, whether a writer's, a bot's or a fork's, and its branch is left to its owner", async () => {
    const story = await begin();
    const { writer, stranger, tokens } = story.github;
    offer(story, 'mine');
    offer(story, 'bots', { by: story.github.as(tokens.actions), labels: ['Auto-Merge', 'Risk:Medium'] });
    offer(story, 'theirs', { by: stranger, fork: story.github.fork(stranger) });
    offer(story, 'unasked', { labels: ['risk:low'] });
    await story.tick();
    expect(merged(story)).toEqual(['mine', 'bots', 'theirs']);
    expect(writer.rest('GET /repos/{owner}/{repo}/commits/{ref}', { ref: 'main' }).parents).toHaveLength(1);
    expect(writer.branches()).toContain('mine');
    await story.expectAtRest();
  });

  it('is told each refusal once, even by a tick that dies, and merges when none is left', async () => {
    const story = await begin({ autonomy: { risk_tolerance: 'low' } });
    const { writer, faults } = story.github;
    const pull = offer(story, 'bump', { files: { 'package.json': '{}' }, labels: ['auto-merge'] });
    faults.add({ match: `POST /repos/acme/shop/issues/${pull}/comments`, effect: 'drop-reply' });
    await story.tick();
    await story.expectAtRest();
    writer.label(pull, 'risk:low');
    await story.tick();
    await story.expectAtRest();
    expect(story.comments(pull)).toEqual([
      expect.stringContaining('it has no `risk:` label'),
      expect.stringContaining('above the tolerance of `low`, because it changes dependencies (`package.json`)'),
    ]);

    story.configure({ autonomy: { enabled: true, risk_tolerance: 'medium' } });
    await story.tick();
    expect([merged(story), story.ledger.pulls]).toEqual([['bump'], {}]);
  });

  it("does not carry an outsider's later push or change of base, until a writer labels it again", async () => {
    const story = await begin();
    const { writer, stranger } = story.github;
    writer.commit('scratch', { 'scratch.txt': 'Nothing here matters.' });
    const fork = story.github.fork(stranger);
    const pushed = offer(story, 'pushed', { by: stranger, fork });
    writer.setStatus(fork.commit('pushed', { 'src/more.mjs': '' }), 'build');
    const moved = offer(story, 'moved', { by: stranger, fork, base: 'scratch' });
    stranger.rest('PATCH /repos/{owner}/{repo}/pulls/{pull_number}', { pull_number: moved, base: 'main' });
    const buried = offer(story, 'buried');
    story.github.clock.advance(5000);
    story.github.as(story.github.tokens.app).commit('buried', { 'src/bot.mjs': '' });
    writer.setStatus(writer.commit('buried', { 'src/last.mjs': '' }), 'build');
    story.world = story.connect(story.github.tokens.actions);
    await story.tick();
    expect(merged(story)).toEqual([]);
    expect(story.comments(pushed).join()).toContain('`stranger` pushed after `auto-merge` was added');
    expect(story.comments(moved).join()).toContain('`stranger` changed its base');
    expect(story.comments(buried).join()).toContain('`acme-automation[bot]` pushed after');

    for (const pull of [pushed, moved]) {
      writer.unlabel(pull, 'auto-merge');
      writer.label(pull, 'auto-merge');
    }
    await story.tick();
    expect(merged(story)).toEqual(['pushed', 'moved']);
  });

  it("carries a writer's later push, once that head has passed everything", async () => {
    const story = await begin();
    const { writer } = story.github;
    offer(story, 'grown');
    const head = writer.commit('grown', { 'src/more.mjs': '' });
    await story.tick();
    expect(story.waits).toContain('`build` has not reported');
    const asked = () => story.github.traffic.log.filter(({ summary }) => summary.endsWith('/activity')).length;
    expect(asked()).toBe(0);
    writer.setStatus(head, 'build');
    await story.tick();
    expect([merged(story), asked()]).toEqual([['grown'], 1]);
  });

  it('needs an approval of its head where GitHub will not say who pushed', async () => {
    const story = await begin();
    const { writer, stranger, faults } = story.github;
    const pull = offer(story, 'hidden', { by: stranger, fork: story.github.fork(stranger) });
    faults.add({ match: 'GET /repos/stranger/shop/activity', effect: { status: 404 }, times: Infinity });
    await story.tick();
    expect(story.waits).toContain('does not show who pushed its head');
    writer.review(pull);
    await story.tick();
    expect(merged(story)).toEqual(['hidden']);
  });

  it('follows the rules of its own base', async () => {
    const story = await begin();
    story.github.writer.commit('release', { VERSION: '2' });
    story.github.protect({ branches: ['release'], requiredReviews: 1, bypass: [story.github.app.login] });
    const pull = offer(story, 'fix', { base: 'release' });
    await story.tick();
    expect(story.comments(pull).join()).toContain('needs 1 more approving review');
    story.github.admin.review(pull);
    await story.tick();
    expect(merged(story)).toEqual(['fix']);
  });

  it('stays open when its head moves during the merge', async () => {
    const story = await begin();
    const { stranger, faults } = story.github;
    const fork = story.github.fork(stranger);
    const pull = offer(story, 'racing', { by: stranger, fork });
    const before = () => story.github.writer.setStatus(fork.commit('racing', { 'src/late.mjs': '' }), 'build');
    faults.add({ match: `PUT /repos/acme/shop/pulls/${pull}/merge`, effect: { before } });
    await story.tick();
    expect(merged(story)).toEqual([]);
    expect(story.waits).toContain('`stranger` pushed after');
  });

  it('is told when GitHub itself refuses the merge', async () => {
    const story = await begin();
    const pull = offer(story, 'barred');
    const effect = { status: 403, message: 'Resource not accessible by integration' };
    story.github.faults.add({ match: `PUT /repos/acme/shop/pulls/${pull}/merge`, effect });
    await story.tick();
    expect(story.comments(pull)).toEqual([expect.stringContaining('not accessible')]);
    await story.expectAtRest();
  });

  it('is neither merged nor answered at `off`', async () => {
    const story = await begin({ autonomy: { risk_tolerance: 'off' } });
    offer(story, 'fine');
    offer(story, 'unrated', { labels: ['auto-merge'] });
    await story.expectAtRest();
  });
});

describe("a procedure's pull request", () => {
  it('merges by the knob with no label, shows its risk, and loses its branch', async () => {
    const story = await begin();
    const { writer, stranger, tokens } = story.github;
    const [by, body] = [story.github.as(tokens.app), PROPOSAL];
    offer(story, 'plate/costs', { by, body, labels: [], files: { '.agentic/COSTS.md': '# Costs\n' } });
    const risky = offer(story, 'plate/tidy', { by, body, labels: ['risk:low'], files: { 'src/auth/token.mjs': '' } });
    offer(story, 'plate/forked', { by: stranger, fork: story.github.fork(stranger), body, labels: [] });
    const cutShort = writeManaged('proposal', { text: 'Not labelled yet.', notes: { risk: 'high' } });
    const unlabelled = offer(story, 'plate/cut-short', { by, body: cutShort, labels: [] });
    offer(story, 'plate/by-hand', { labels: [] });
    writer.commit('plate/draft', { 'notes.txt': 'Not ready.' });
    writer.setStatus(writer.sha('plate/draft') ?? '', 'build');
    stranger.openPull({ head: 'plate/draft', body });
    await story.tick();
    expect(merged(story)).toEqual(['plate/costs']);
    expect([writer.labels(risky), writer.labels(unlabelled)]).toEqual([['risk:high'], ['risk:high']]);
    expect(story.comments(risky)).toEqual([expect.stringContaining('`src/auth/token.mjs`')]);
    await story.expectAtRest();

    writer.merge(risky);
    await story.tick();
    expect(writer.branches().sort()).toEqual(['main', 'plate/by-hand', 'plate/cut-short', 'plate/draft']);
    await story.expectAtRest();
  });
});
