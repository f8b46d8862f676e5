import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { World } from '../../src/app/connect.js';
import { parseLedger } from '../../src/core/ledger/format.js';
import { LEDGER_FILE, LEDGER_REF } from '../../src/core/places.js';
import { emptyLedger } from '../../src/core/ledger/ledger.js';
import { AUTO_MERGE } from '../../src/core/merging/candidate.js';
import { VERIFY_STATUS } from '../../src/core/stack/pull.js';
import { after, MINUTE } from '../../src/core/time.js';
import { commitFile, commitTree } from '../../src/git/commits.js';
import { ensureComment, readRecentComments } from '../../src/github/comments.js';
import { readConsent, type Timeline, timelineAsk } from '../../src/github/consent.js';
import { latestComments, readDiscussion, writeDiscussion } from '../../src/github/discussions.js';
import { ensureBlockers } from '../../src/github/filing.js';
import { readIssues } from '../../src/github/issues.js';
import { mergePull } from '../../src/github/merges.js';
import { People } from '../../src/github/people.js';
import { readEndedPulls, readOpenPulls } from '../../src/github/pulls.js';
import { readRepository } from '../../src/github/repository.js';
import { readRules } from '../../src/github/rules.js';
import { Sweep } from '../../src/github/sweep.js';
import { changeBody, readEditors } from '../../src/github/revisions.js';
import { isRunOver, readArtifacts, readJobs } from '../../src/github/runs.js';
import { linkStack, retarget } from '../../src/github/stacks.js';
import { readFeedback, readReviewedPulls } from '../../src/github/threads.js';
import { dropKept, keepJson, readKept } from '../../src/store/kept.js';
import { withLedger } from '../../src/store/ledger-lookup.js';
import { LedgerRef } from '../../src/store/ledger-ref.js';
import { MARK, type Scratch } from './scratch.js';

const NO_SUCH_NUMBER = 2 ** 31 - 1;

const ledgerOf = async ({ github, mirror }: World) => (await withLedger(mirror, await readRepository(github))).ledger;

/** What the engine relies on, as tests that any GitHub must pass. */
export function contractCases(opened: () => Scratch): void {
  const isOurs = async (login: string) => login === opened().repository.viewer;

  it('describes the repository, its head and who is asking', async () => {
    const { world, repository } = opened();
    const { policy, viewer } = repository;
    const head = { ref: `refs/heads/${policy.name}`, commit: policy.oid };
    expect(await world.mirror.list([head.ref])).toContainEqual(head);
    const rules = await readRules(world.github, repository);
    expect(repository.mergeMethods).toContain(rules.mergeMethod);
    expect(rules).toEqual(await readRules(world.github, { ...repository, rulesets: undefined }));

    const people = new People(world.github, [viewer]);
    expect([await people.mayWrite(viewer), await people.mayWrite('ghost')]).toEqual([true, false]);
  });

  it('lets one of two ticks move the ledger, and gives it back whole at any size', async () => {
    const scratch = opened();
    const worlds = [scratch.world, scratch.machine()];
    const refs = worlds.map(({ mirror, owner, now }) => new LedgerRef(mirror, owner, now, emptyLedger(), null));
    expect(await ledgerOf(scratch.world)).toBeUndefined();

    const outcomes = await Promise.allSettled(refs.map((ref) => ref.fence()));
    const won = outcomes.findIndex(({ status }) => status === 'fulfilled');
    expect(outcomes[1 - won]).toMatchObject({ status: 'rejected', reason: { kind: 'lease' } });
    const first = (await ledgerOf(worlds[1 - won]!))!;
    expect(parseLedger(first.text, LEDGER_REF).lease?.owner).toEqual(worlds[won]!.owner);

    const text = 'é'.repeat(400_000);
    const commit = await commitFile(scratch.world.mirror, LEDGER_FILE, text, 'A large ledger');
    await scratch.world.mirror.push({ ref: LEDGER_REF, commit, expected: first.commit });
    await expect(refs[won]!.release()).rejects.toMatchObject({ kind: 'lease' });
    await scratch.eventually(async () => expect((await ledgerOf(scratch.world))?.text === text).toBe(true));
  });

  it('keeps a commit under a ref of our own, for another machine to fetch by its id', async () => {
    const scratch = opened();
    const { mirror, now } = scratch.world;
    const [prefix, at] = [`refs/plate/results/${scratch.id}/`, now()];
    const commit = await keepJson(mirror, prefix, 'kept.json', { id: scratch.id }, at);
    expect(await keepJson(mirror, prefix, 'kept.json', { id: scratch.id }, at)).toBe(commit);
    expect(await readKept(scratch.machine().mirror, prefix, commit, 'kept.json')).toEqual({ id: scratch.id });

    await dropKept(mirror, [prefix]);
    expect(await mirror.list([prefix])).toEqual([]);
  });

  it('reads sub-issues, blockers and mentions, and leaves out a number that does not exist', async () => {
    const scratch = opened();
    const { github } = scratch.world;
    const parent = await scratch.issue('parent', 'Naïve ☄️ text');
    const [first, second] = [await scratch.issue('first'), await scratch.issue('second')];
    const mention = await scratch.issue('mention', `Feature: #${parent.number}`);
    for (const { id } of [first, second])
      await github.rest.issues.addSubIssue({ ...github.here, issue_number: parent.number, sub_issue_id: id });
    for (let time = 0; time < 2; time++) await ensureBlockers(github, second.number, [first.number]);
    await github.rest.issues.update({
      ...github.here,
      issue_number: first.number,
      state: 'closed',
      state_reason: 'not_planned',
    });

    await scratch.eventually(async () => {
      const read = await readIssues(
        new Sweep(github),
        [parent.number, NO_SUCH_NUMBER].map((number) => ({ number, children: 1 })),
        undefined,
      );
      expect([...read.values()]).toMatchObject([
        {
          body: 'Naïve ☄️ text',
          author: scratch.repository.viewer,
          mentions: [mention.number],
          children: [
            { number: first.number, state: 'dropped', parent: parent.number },
            { number: second.number, state: 'open', blockers: [{ number: first.number, state: 'dropped' }] },
          ],
        },
      ]);
    });
  });

  it("lists an issue's revisions newest first, each with its whole text, so that an edit between ours survives", async () => {
    const scratch = opened();
    const { github } = scratch.world;
    const { number } = await scratch.issue('edited', 'One');
    const { update } = github.rest.issues;
    const racing = Object.create(github) as typeof github;
    let raced = false;
    racing.graphql = async (query, ...rest) => {
      if (!raced && query.startsWith('mutation')) {
        raced = true;
        await update({ ...github.here, issue_number: number, body: 'One, two' });
      }
      return github.graphql(query, ...rest);
    };

    await changeBody(racing, number, (body) => `${body}!`);
    expect((await github.rest.issues.get({ ...github.here, issue_number: number })).data.body).toBe('One, two!');
    const [editors = []] = await readEditors(github, [number]);
    expect([...new Set(editors.map(({ by }) => by))]).toEqual([scratch.repository.viewer]);
  });

  it('finds commands and our own comment again', async () => {
    const scratch = opened();
    const { github, now } = scratch.world;
    const since = after(now(), -5 * MINUTE);
    const { number } = await scratch.issue('commented');
    const where = { ...github.here, issue_number: number };
    const bodies = async () => (await github.rest.issues.listComments(where)).data.map(({ body }) => body);
    await ensureComment(github, isOurs, number, 'plan', 'Before');
    const { data } = await github.rest.issues.createComment({ ...where, body: '/plate plan' });
    await scratch.eventually(async () => {
      const { commands } = await readRecentComments(github, since);
      expect(commands.at(-1)).toMatchObject({ id: data.id, issue: number, by: scratch.repository.viewer });
    });

    await ensureComment(github, isOurs, number, 'plan', 'After');
    await scratch.eventually(async () =>
      expect(await bodies()).toEqual([expect.stringMatching(/After$/), '/plate plan']),
    );
  });

  it('keeps a Discussion of 60,000 bytes as it was sent', async ({ skip }) => {
    const scratch = opened();
    skip(!scratch.repository.discussionsOn, 'Discussions are off.');
    const { github } = scratch.world;
    const discussion = await scratch.discussion(MARK);
    const body = `${MARK}\n<!-- ☄️ -->\n`.padEnd(59_996, 'x');
    await writeDiscussion(github, discussion, { body, comment: 'History' });

    const author = scratch.repository.viewer;
    await scratch.eventually(async () => {
      expect(await readDiscussion(new Sweep(github), discussion.number)).toEqual({
        ...discussion,
        body,
        author,
        editor: author,
      });
      expect(await latestComments(github, discussion)).toEqual([{ author, body: 'History' }]);
    });
    expect(await readDiscussion(new Sweep(github), NO_SUCH_NUMBER)).toBeUndefined();
  });

  it("reads a pull request's renames, status and label, and merges only the head that was named", async () => {
    const scratch = opened();
    const { github, mirror, sleep, now } = scratch.world;
    const { rest, here } = github;
    const [from, to] = [`${MARK}/old.txt`, `${MARK}/new.txt`];
    const trunk = await scratch.trunk('rename', { [from]: 'Some text\n' });
    const env = { GIT_INDEX_FILE: join(scratch.folder, 'index') };
    const blob = await mirror.git(['rev-parse', `${trunk.head}:${from}`]);
    await mirror.git(['read-tree', scratch.repository.policy.oid], { env });
    await mirror.git(['update-index', '--add', '--cacheinfo', `100644,${blob},${to}`], { env });
    const tree = await mirror.git(['write-tree'], { env });
    const pull = await scratch.pull('rename', trunk, await commitTree(mirror, tree, trunk.head, 'Rename\n', now()));
    const { number, branch, base, head } = pull;
    await expect(rest.pulls.create({ ...here, head: branch, base, title: `${MARK} again` })).rejects.toThrow(
      'already exists',
    );
    await rest.repos.createCommitStatus({ ...here, sha: head, context: VERIFY_STATUS, state: 'success' });
    await rest.issues.addLabels({ ...here, issue_number: number, labels: [AUTO_MERGE] });

    const read = await scratch.eventually(async () => {
      const repository = await readRepository(github);
      expect(repository.pulls).toContainEqual({ number, author: pull.author, branch, base });
      expect(repository.branches).toContainEqual({ name: branch, oid: head, tree });
      expect(repository.labelled).toContain(number);
      const one = await scratch.settled(pull);
      expect(one).toMatchObject({
        paths: [to, from],
        lacksBase: false,
        mergeState: 'ready',
        fork: { oid: trunk.head },
      });
      expect(one.ci?.checks).toContainEqual(expect.objectContaining({ name: VERIFY_STATUS, state: 'passed' }));
      const [timeline] = await new Sweep(github).read<Timeline | null>([timelineAsk(one)]);
      const people = new People(github, [pull.author]);
      expect(await readConsent(github, { people, isOurs }, one, timeline!)).toEqual({ is: 'given' });
      return one;
    });

    const [method] = scratch.repository.mergeMethods;
    await expect(mergePull(github, { pull: number, head: trunk.head, method }, sleep)).rejects.toMatchObject({
      kind: expect.stringMatching(/^(changed|refused)$/),
    });
    expect(await mirror.list([`refs/heads/${base}`])).toMatchObject([{ commit: trunk.head }]);
    expect(await mergePull(github, { pull: number, head: read.head.oid, method }, sleep)).toBe('merged');
    await scratch.eventually(async () => {
      const ended = await readEndedPulls(new Sweep(github), [branch], scratch.repository);
      expect(ended).toMatchObject([{ number, head, base, mergedAt: expect.any(String) }]);
    });
  });

  it('retargets a pull request, in a native stack or not, and sees its base move on', async () => {
    const scratch = opened();
    const { github, mirror } = scratch.world;
    const trunk = await scratch.trunk('stack');
    const lower = await scratch.pull('lower', trunk);
    const upper = await scratch.pull('upper', lower);
    const chain = [lower.number, upper.number];
    const linked = await linkStack(github, chain, [], chain);
    await scratch.eventually(async () =>
      expect((await scratch.settled(upper)).native?.trunk).toBe(linked ? trunk.branch : undefined),
    );

    await retarget(github, upper.number, trunk.branch);
    const commit = await scratch.commit(trunk.head, { [`${MARK}/later.txt`]: 'Later\n' });
    await mirror.push({ ref: `refs/heads/${trunk.branch}`, commit, expected: trunk.head });
    await scratch.eventually(async () => {
      const { native, lacksBase, commits } = await scratch.settled({ ...upper, base: trunk.branch });
      expect([native, lacksBase, commits.map(({ oid }) => oid)]).toEqual([undefined, true, [lower.head, upper.head]]);
    });
  });

  it('takes our largest queries', async () => {
    const scratch = opened();
    const { github } = scratch.world;
    const pull = await scratch.pull('many', await scratch.trunk('many'));
    // A field is asked only once, so they must differ. GitHub sizes a query before it finds that most do not exist.
    const numbers = [pull.number, ...Array.from({ length: 124 }, (_, index) => NO_SUCH_NUMBER - index)];
    const pulls = numbers.slice(0, 50).map((number) => ({ ...pull, number }));

    for (const children of [undefined, 1, 100]) {
      const wanted = numbers.slice(0, children === 100 ? 4 : undefined).map((number) => ({ number, children }));
      expect((await readIssues(new Sweep(github), wanted, undefined)).get(pull.number)).toBe('pull');
    }
    expect(await readOpenPulls(github, pulls, scratch.repository)).toHaveLength(1);
    expect((await readReviewedPulls(github, pulls)).length).toBeGreaterThan(0);
    expect((await readFeedback(github, numbers.slice(0, 10))).length).toBeGreaterThan(0);
  });

  it('tells a run that does not exist from a token that has ended', async () => {
    const scratch = opened();
    const { github, owner } = scratch.world;
    const gone = { ...owner, run: 1, attempt: 99 };
    expect([await isRunOver(github, gone), await readJobs(github, gone), await readArtifacts(github, gone)]).toEqual([
      true,
      [],
      [],
    ]);
    await expect(isRunOver(scratch.machine('ended').github, gone)).rejects.toMatchObject({
      status: 401,
      kind: 'unavailable',
    });
  });
}
