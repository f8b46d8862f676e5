import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { LocalGitHub, type StartOptions } from '../github/index.js';
import { start } from '../github/rig.js';
import { contractCases } from './cases.js';
import { probe } from './probes.js';
import { CONSENT_FILE, Scratch } from './scratch.js';

const CONSENT = { [CONSENT_FILE]: 'acme/shop\n' };
const PROBE = `on: { pull_request: { branches: ['plate-live/trunk-*'] } }\njobs: { probe: { runs-on: ubuntu-latest, steps: [{ run: 'true' }] } }\n`;

const open = (local: LocalGitHub, token = local.tokens.writer) =>
  Scratch.open({ ...local.environment(token), PLATE_LIVE_REPOSITORY: local.repository, PLATE_LIVE_TOKEN: token });

async function leftovers(local: LocalGitHub, { world }: Scratch) {
  const { admin } = local;
  const { refs } = await world.github.query<{ refs: { totalCount: number } }>(
    'refs(refPrefix: "refs/plate/") { totalCount }',
  );
  return [refs.totalCount, admin.branches(), admin.issues('open'), admin.pulls('open'), admin.discussions()];
}

describe('the contract, for GITHUB_TOKEN with the permissions of the tick', () => {
  let local: LocalGitHub;
  let scratch: Scratch;
  let head: string | undefined;

  beforeAll(async () => {
    local = await LocalGitHub.start({ files: CONSENT, private: true });
    head = local.admin.sha();
    const writes = ['actions', 'contents', 'discussions', 'issues', 'pull-requests', 'statuses'];
    const permissions = Object.fromEntries(writes.map((scope) => [scope, 'write' as const]));
    scratch = await open(local, local.actionsToken({ ...permissions, checks: 'read' }));
  });
  afterAll(() => local.stop());

  contractCases(() => scratch);

  it('leaves nothing open and the default branch as it was, even after a run that was killed', async () => {
    const next = await open(local);
    await next.close();
    await scratch.close();
    expect(await leftovers(local, next)).toEqual([0, ['main'], [], [], []]);
    expect(local.admin.sha()).toBe(head);
  });
});

it.each([true, false])('the probes find each answer when it is %s', async (answer) => {
  const asked = {
    graphqlResolvesAnyRef: answer,
    botsSeeRefUpdateRule: answer,
    botsSeeCollaborators: answer,
    botsWriteWhenLocked: answer,
    retargetingStartsCi: answer,
    actionsMayApproveRuns: answer,
    joiningStartsCi: answer,
    stacksRenumber: answer,
    ciAfterActionsRebase: answer,
  };
  const local = await start({ ...asked, files: { ...CONSENT, '.github/workflows/probe.yml': PROBE } });
  local.protect({ source: 'classic', requiredChecks: ['build'] });
  const scratch = await open(local, local.tokens.actions);
  const answers = await probe(scratch).finally(() => scratch.close());
  expect(answers).toMatchObject({ ...asked, actionsMayStack: true, clientMutationIdDeduplicates: false });
});

describe('refuses, and writes nothing,', () => {
  it('without its own variables, whatever GITHUB_TOKEN and GITHUB_REPOSITORY say', async () => {
    const local = await start({ files: CONSENT });
    await expect(Scratch.open(local.environment(local.tokens.admin))).rejects.toThrow(
      'Set PLATE_LIVE_REPOSITORY and PLATE_LIVE_TOKEN',
    );
    expect(local.traffic.log).toEqual([]);
  });

  it.each<[string, StartOptions['files'], string]>([
    ['an ordinary repository', undefined, 'needs a file .plate-scratch'],
    ['a copy of a scratch repository', { [CONSENT_FILE]: 'acme/sandbox' }, 'says "acme/shop"'],
    ['where the engine is set up', { ...CONSENT, '.plate': '{ "version": "1.2" }' }, 'the engine is set up in it'],
    ['where the engine has been at work', CONSENT, 'it has refs/plate/ledger'],
  ])('%s', async (_, files, why) => {
    const local = await start({ files });
    local.admin.rest('POST /repos/{owner}/{repo}/git/refs', { ref: 'refs/plate/ledger', sha: local.admin.sha() });
    await expect(open(local)).rejects.toThrow(why);
    expect(local.traffic.writes).toEqual([]);
  });
});
