import { randomBytes } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import artifact from '@actions/artifact';
import { restoreCache, saveCache } from '@actions/cache';
import { unzipSync } from 'fflate';
import { afterEach, expect, test, vi } from 'vitest';
import type { LocalGitHub, Run } from './index.js';
import { client, clone, scratchFolder, send, shop, start } from './rig.js';

const DAY = 86_400_000;
const files = { '.github/workflows/go.yml': 'on: [workflow_dispatch, issue_comment]' };

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

/** Makes this process a job of the newest run. */
function becomeJob({ actions }: LocalGitHub, workspace: string) {
  const run = actions.queued().at(-1) as Run;
  const job = actions.startJob(run, { name: 'work' });
  const environment = { ...job.environment, GITHUB_WORKSPACE: workspace, RUNNER_TEMP: scratchFolder() };
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
  // The toolkit prints workflow commands, which a real runner would obey.
  vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  return { run, job };
}

test('@actions/artifact uploads in blocks, lists, downloads and deletes', async () => {
  const github = await start({ files });
  const [folder, content] = [scratchFolder(), randomBytes(9_000_000)];
  writeFileSync(join(folder, 'bundle'), content);
  github.writer.dispatch('go.yml');
  const { job } = becomeJob(github, folder);
  const upload = () => artifact.uploadArtifact('result', [join(folder, 'bundle')], folder, { compressionLevel: 0 });

  const { id = 0, digest } = await upload();
  await expect(upload()).rejects.toThrow('already exists');
  expect((await artifact.listArtifacts()).artifacts).toMatchObject([
    { id, name: 'result', digest: `sha256:${digest}` },
  ]);
  await artifact.downloadArtifact(id, { path: join(folder, 'out') });
  expect(readFileSync(join(folder, 'out/bundle')).equals(content)).toBe(true);
  await artifact.deleteArtifact('result');
  expect(github.actions.artifacts()).toEqual([]);
  job.complete();
  await expect(upload()).rejects.toThrow('401');
});

test('REST serves an artifact through a short-lived redirect, until it expires or its run is repeated', async () => {
  const github = await start({ files });
  const folder = scratchFolder();
  writeFileSync(join(folder, 'result.json'), '{}');
  github.writer.dispatch('go.yml');
  const { run } = becomeJob(github, folder);
  const { id = 0 } = await artifact.uploadArtifact('result', [join(folder, 'result.json')], folder, {
    retentionDays: 1,
  });
  const { actions } = client(github).rest;
  const list = async () =>
    (await actions.listWorkflowRunArtifacts({ ...shop, run_id: run.id, name: 'result' })).data.artifacts;
  const download = () => send(github, github.tokens.actions, `GET /repos/acme/shop/actions/artifacts/${id}/zip`);

  expect(await list()).toMatchObject([{ id, expired: false, workflow_run: { id: run.id, head_branch: 'main' } }]);
  const { data } = await actions.downloadArtifact({ ...shop, artifact_id: id, archive_format: 'zip' });
  expect(Object.keys(unzipSync(new Uint8Array(data as ArrayBuffer)))).toEqual(['result.json']);
  const location = (await download()).headers.get('location') ?? '';
  github.clock.advance(2 * DAY);
  expect((await fetch(location)).status).toBe(403);
  expect((await download()).status).toBe(410);
  github.actions.completeRun(run);
  github.actions.rerun(run);
  expect(await list()).toEqual([]);
});

test('@actions/cache saves once, restores by prefix, and is read-only to a comment’s run', async () => {
  const github = await start({ files });
  const folder = scratchFolder();
  const paths = [join(folder, 'tool')];
  writeFileSync(join(folder, 'tool'), 'installed');
  github.writer.dispatch('go.yml');
  becomeJob(github, folder);
  expect(await saveCache(paths, 'tool-1')).toBeGreaterThan(0);
  expect(await saveCache(paths, 'tool-1')).toBe(-1);

  github.writer.comment(github.writer.createIssue({ title: 'One' }).number, 'Hello');
  becomeJob(github, folder);
  rmSync(join(folder, 'tool'));
  expect(await restoreCache(paths, 'tool-2', ['tool-'])).toBe('tool-1');
  expect(readFileSync(join(folder, 'tool'), 'utf8')).toBe('installed');
  expect(await saveCache(paths, 'tool-2')).toBe(-1);
  github.clock.advance(8 * DAY);
  expect(await restoreCache(paths, 'tool-1')).toBeUndefined();
});

test('git reaches the server by a job’s GITHUB_SERVER_URL', async () => {
  const github = await start({ files });
  github.writer.dispatch('go.yml');
  const { GITHUB_SERVER_URL } = github.actions.environment(github.actions.queued()[0] as Run);
  const { git } = await clone(`${GITHUB_SERVER_URL}/acme/shop`);
  expect(await git('rev-parse', 'HEAD')).toBe(github.writer.sha());
});
