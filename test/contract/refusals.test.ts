import { expect, it } from 'vitest';
import { connect } from '../../src/app/connect.js';
import { commitFile } from '../../src/git/commits.js';
import { createDiscussion } from '../../src/github/discussions.js';
import { readLinks } from '../../src/github/issue-links.js';
import { readIssues } from '../../src/github/issues.js';
import { readOpenPulls } from '../../src/github/pulls.js';
import { readRepository } from '../../src/github/repository.js';
import { Sweep } from '../../src/github/sweep.js';
import type { LocalGitHub } from '../github/index.js';
import { pullWith, scratchFolder, start } from '../github/rig.js';

// Refusals that GitHub's users report, and that no scratch repository can be made to give.

function adapter(local: LocalGitHub, credential = local.tokens.writer) {
  const env = local.environment(credential);
  return connect({ env, credential, host: 'cli', folder: scratchFolder(), say: () => undefined, dryRun: false });
}

it('reads an issue that an organization behind single sign-on mentions or blocks, and stays blocked', async () => {
  const local = await start();
  local.addRepository('vault/secrets');
  const vault = local.as(local.tokens.writer, 'vault/secrets');
  local.writer.createIssue({ title: 'Ours' });
  local.writer.createIssue({ title: 'Near', body: 'See #1.' });
  const { id } = vault.createIssue({ title: 'Theirs', body: 'See acme/shop#1.' });
  local.writer.rest('POST /repos/{owner}/{repo}/issues/{issue_number}/dependencies/blocked_by', {
    issue_number: 1,
    issue_id: id,
  });
  local.settings.guardedOrganizations = ['vault'];
  const { github } = adapter(local);

  expect((await readIssues(new Sweep(github), [{ number: 1, children: 1 }], undefined)).get(1)).toMatchObject({
    mentions: [2],
    blockers: [{ name: 'an issue that the token cannot see', state: 'open' }],
  });
  const links = await readLinks(github, 'acme/shop', [{ repository: 'vault/secrets', number: 1 }, { number: 2 }]);
  expect([...links.keys()]).toEqual(['#2']);

  local.settings.guardedOrganizations = ['acme'];
  await expect(readIssues(new Sweep(github), [{ number: 1, children: 1 }], undefined)).rejects.toThrow(
    'SAML enforcement',
  );
});

it('never takes checks that a fine-grained token cannot read for no checks, and names a token that can', async () => {
  const local = await start({ private: true, fineGrainedTokens: true });
  local.as(local.tokens.app).addCheck(pullWith(local, 'topic', { a: 'a' }).sha, 'build', 'failure');
  const { github } = adapter(local);
  const repository = await readRepository(github);

  await expect(readOpenPulls(github, repository.pulls, repository)).rejects.toMatchObject({
    kind: 'unavailable',
    fix: expect.stringContaining('a classic token or a GitHub App'),
  });
});

it('asks in smaller parts when GitHub gives up on a query, and fails once one issue is too much', async () => {
  const local = await start({ heaviestQuery: 1000 });
  const numbers = Array.from({ length: 30 }, (_, index) => local.writer.createIssue({ title: `${index}` }).number);
  const { github } = adapter(local);
  const all = numbers.map((number) => ({ number }));
  const read = async () => [...(await readIssues(new Sweep(github), all, undefined)).values()];
  expect(await read()).toMatchObject(all);

  local.settings.heaviestQuery = Infinity;
  const timeout = local.faults.add({
    match: ({ body }) => JSON.stringify(body).includes('k20:'),
    effect: { status: 504 },
    times: Infinity,
  });
  expect(await read()).toMatchObject(all);
  expect(timeout.hits).toBeGreaterThan(0);

  local.settings.heaviestQuery = 1;
  timeout.remove();
  await expect(read()).rejects.toThrow('Resource limits');
});

it('takes "submitted too quickly" for a rate limit, not for a refusal of what was written', async () => {
  const local = await start();
  const { github } = adapter(local);
  const limited = { kind: 'unavailable', message: "GitHub's rate limit has been reached." };

  local.faults.add({ match: 'POST', effect: { status: 422, message: 'Validation Failed: was submitted too quickly' } });
  await expect(github.rest.issues.create({ ...github.here, title: 'One' })).rejects.toMatchObject(limited);
  local.faults.add({
    match: 'mutation',
    effect: { error: { type: 'UNPROCESSABLE', message: 'was submitted too quickly' } },
  });
  await expect(createDiscussion(github, 'General', 'One', 'Text')).rejects.toMatchObject(limited);
});

it("tells GitHub's own trouble with a push from a rule that forbids it", async () => {
  const local = await start();
  const { mirror } = adapter(local);
  const commit = await commitFile(mirror, 'a', 'a', 'Add a');
  const kinds = {
    failure: 'interrupted',
    'Internal Server Error': 'interrupted',
    'Unable to determine if workflow can be created or updated due to timeout; `workflows` scope may be required.':
      'interrupted',
    'push declined due to repository rule violations': 'refused',
  };
  for (const [rejectPush, kind] of Object.entries(kinds)) {
    local.faults.add({ match: 'git push', effect: { rejectPush } });
    await expect(mirror.push({ ref: 'refs/heads/topic', commit, expected: null })).rejects.toMatchObject({ kind });
  }
});
