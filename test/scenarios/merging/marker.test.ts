import { expect, it } from 'vitest';
import { tick } from '../../../src/tick/tick.js';
import { EPIC } from '../epics.js';
import type { Story } from '../story.js';
import { begin, MARKER, merged, type Offer, offer, PROPOSAL } from './offers.js';

interface Case extends Omit<Offer, 'labeller' | 'by' | 'fork'> {
  from?: 'stranger';
  labeller?: 'admin' | 'maintain' | 'triage' | 'bot';
  /** Why the engine refuses what PLATE would merge. */
  stricter?: string;
}

/**
 * PLATE's auto-merge workflow at the tolerance that the marker file gives, from its published guards and sharing no
 * code with the engine. It sees new file names only, and leaves checks to branch protection, of which there is none here.
 */
function plateMerges({ labels = ['auto-merge', 'risk:low'], files = {}, labeller, draft }: Case): boolean {
  const names = labels.map((label) => label.toLowerCase());
  const risks = names.filter((name) => name.startsWith('risk:'));
  const guarded = ['AGENTS.md', 'SPEC.md', '.github/CODEOWNERS', 'README.md', '.plate'];
  const renamed = Object.values(files).includes(null) && Object.keys(files).length === 2;
  const changed = Object.keys(files).filter((path) => !renamed || files[path] !== null);
  return (
    names.includes('auto-merge') &&
    ['admin', 'maintain', 'write', 'triage', 'bot'].includes(labeller ?? 'write') &&
    !names.includes('need:human-review') &&
    !names.includes('need:security-review') &&
    risks.length === 1 &&
    risks[0] === 'risk:low' &&
    !changed.some((path) => guarded.includes(path) || path.startsWith('.github/workflows/')) &&
    // GitHub does not turn on auto-merge for a draft.
    !draft
  );
}

const labelled = (...labels: string[]): Case => ({ labels: ['auto-merge', ...labels] });
const touching = (path: string, stricter?: string): Case => ({ files: { [path]: `# ${path}\n` }, stricter });
const LAW = 'The whole of the law.\n';

const CASES: Case[] = [
  {},
  { from: 'stranger' },
  { labeller: 'admin' },
  { labeller: 'maintain' },
  { labels: ['risk:low'] },
  { draft: true },
  labelled(),
  labelled('risk:low', 'bug'),
  labelled('risk:medium'),
  labelled('risk:high'),
  labelled('risk:critical'),
  labelled('risk:tiny'),
  labelled('risk:low', 'risk:medium'),
  labelled('risk:low', 'Need:Human-Review'),
  labelled('risk:low', 'need:security-review'),
  ...['AGENTS.md', 'SPEC.md', '.github/CODEOWNERS', 'README.md', '.plate', '.github/workflows/x.yml'].map((path) =>
    touching(path),
  ),
  touching('docs/README.md'),
  touching('docs/security.md'),
  touching('.github/AUTONOMOUS_MODE', 'protected paths'),
  touching('web/CLAUDE.md', 'protected paths'),
  touching('src/login.mjs', 'its risk is `high`'),
  touching('package-lock.json', 'its risk is `medium`'),
  { files: { 'docs/SPEC.md': null, 'docs/notes.md': LAW }, stricter: 'protected paths' },
  { labeller: 'triage', stricter: 'not known to have write access' },
  { labeller: 'bot', stricter: 'not known to have write access' },
  { ci: 'failure', stricter: '`build` failed' },
  { ci: 'pending', stricter: '`build` is still running' },
  { ci: null, stricter: '`build` has not reported' },
];

function otherWrites({ github }: Story): string[] {
  return github.traffic.writes.filter((write) => !/^PUT \S+\/pulls\/\d+\/merge(-async)?$/.test(write));
}

it("makes PLATE's merges with only the marker file, less those that an invariant refuses, and no other write", async () => {
  const story = await begin({ autonomy: null, files: { ...MARKER, 'docs/SPEC.md': LAW } });
  const { github } = story;
  const fork = github.fork(github.stranger);
  const labellers = {
    admin: github.admin,
    maintain: github.addUser('keeper', 'maintain'),
    triage: github.addUser('sorter', 'triage'),
    bot: github.as(github.tokens.actions),
  };
  const pulls = CASES.map(({ from, labeller, ...rest }, index) => ({
    number: offer(story, `case-${index}`, {
      ...rest,
      ...(from && { by: github.stranger, fork }),
      labeller: labeller && labellers[labeller],
    }),
    branch: `case-${index}`,
    ...CASES[index],
  }));
  offer(story, 'plate/costs', { body: PROPOSAL, labels: ['risk:low'] });
  github.writer.comment(EPIC, '/plate go');

  const { waits } = await story.tick();
  const expected = pulls.filter((pull) => plateMerges(pull) && !pull.stricter).map(({ branch }) => branch);
  expect(expected).toHaveLength(7);
  expect(merged(story)).toEqual(expected);
  for (const pull of pulls.filter(({ stricter }) => stricter)) {
    expect(plateMerges(pull), pull.branch).toBe(true);
    expect(waits.find(({ issue }) => issue === pull.number)?.reason).toContain(pull.stricter);
  }
  expect(story.waits).toContain('takes no commands');
  expect(otherWrites(story)).toEqual([]);
  await story.expectAtRest();
}, 120_000);

it('needs no lease: two ticks at once merge once, and a dry run merges nothing', async () => {
  const story = await begin({ autonomy: null, files: MARKER });
  offer(story, 'fix');
  expect((await tick({ ...story.world, dryRun: true }, { reach: 'admit' })).did).toHaveLength(1);
  expect(story.github.traffic.writes).toEqual([]);
  await Promise.all([story.tick(), tick(story.connect(), { reach: 'admit' })]);
  expect([merged(story), otherWrites(story)]).toEqual([['fix'], []]);
});

it('keeps to what a run was asked for', async () => {
  const story = await begin({ autonomy: null, files: MARKER });
  for (const branch of ['one', 'two']) offer(story, branch);
  await expect(story.tick({ procedure: { id: 'cost-rollup', request: '1' } })).rejects.toThrow('only merges');
  await story.tick({ reach: 'requests' });
  expect(merged(story)).toEqual([]);
  expect((await story.tick({ maxSteps: 1 })).again).toBe(true);
  expect([merged(story), otherWrites(story)]).toEqual([['one'], []]);
});

it.each([
  ['neither the file nor a section', null, {}],
  ['a section that names no tolerance', {}, MARKER],
  ['a section that is disabled', { enabled: false, risk_tolerance: 'high' }, MARKER],
  ['a section that does not say `enabled`', { enabled: undefined, risk_tolerance: 'high' }, MARKER],
])('merges nothing with %s, as PLATE does', async (_, autonomy, files) => {
  const story = await begin({ autonomy: autonomy && { risk_tolerance: undefined, ...autonomy }, files });
  offer(story, 'fix');
  await story.tick();
  expect(merged(story)).toEqual([]);
});
