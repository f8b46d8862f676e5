import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { connect } from '../../src/app/connect.js';
import { runCycles } from '../../src/app/cycle.js';
import { doctor } from '../../src/app/doctor.js';
import { init } from '../../src/app/init.js';
import { go } from '../../src/app/requests.js';
import { EXPECTED_LABELS } from '../../src/core/audits/labels.js';
import { Failure } from '../../src/core/failure.js';
import type { Choices } from '../../src/core/setup/plate-file.js';
import { LocalGitHub, type StartOptions } from '../github/index.js';
import { TEMPLATE, textOf } from '../workflows/files.js';
import { EPIC, fileEpic } from './epics.js';
import { Story } from './story.js';

const AGENT = fileURLToPath(new URL('agent.sh', import.meta.url));
const CI = 'name: Tests\non: pull_request\njobs:\n  build: { runs-on: ubuntu-latest, steps: [{ run: npm test }] }';
const PROJECT = { 'package.json': '{ "scripts": { "test": "node --test" } }', '.github/workflows/ci.yml': CI };
const kindsOf = (notes: { kind: string }[]) => notes.map(({ kind }) => kind);

/** A repository, and someone's clone of it. */
async function cloned(options: StartOptions) {
  const github = await LocalGitHub.start(options);
  const folder = mkdtempSync(join(tmpdir(), 'plate-init-'));
  onTestFinished(async () => {
    rmSync(folder, { recursive: true });
    await github.stop();
  });
  const cwd = join(folder, 'clone');
  mkdirSync(cwd);
  const git = (...args: string[]) =>
    promisify(execFile)('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
      cwd,
      env: { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull },
    });
  await git('clone', github.remoteUrl(github.tokens.admin), '.');
  const world = (as: keyof typeof github.tokens = 'admin') => {
    const credential = github.tokens[as];
    return connect({
      env: github.environment(credential),
      host: 'cli',
      folder,
      credential,
      say: () => undefined,
      dryRun: false,
    });
  };
  return {
    github,
    folder,
    cwd,
    world,
    init: (as: keyof typeof github.tokens = 'admin', choices: Choices = {}, dryRun = false) =>
      init({ cwd, choices, dryRun, connect: async () => world(as) }),
    async push() {
      await git('add', '.');
      await git('commit', '-m', 'Set up');
      await git('push', 'origin', 'HEAD:refs/heads/main');
    },
  };
}

it('sets a project up, after which the doctor finds nothing and a second run changes nothing', async () => {
  const { github, cwd, world, ...clone } = await cloned({ files: PROJECT, discussions: false });
  const dry = await clone.init('admin', {}, true);
  expect([github.traffic.writes, readdirSync(join(cwd, '.github'))]).toEqual([[], ['workflows']]);

  const report = await clone.init();
  expect(report).toEqual({ ...dry, dryRun: false });
  expect(report.labels).toEqual(expect.arrayContaining(['trace', 'auto-merge', 'risk:low']));
  expect(kindsOf(report.todo)).toEqual(['missing-key', 'ci-held', 'commit']);

  await clone.push();
  github.settings.secrets.push('PLATE_TOKEN');
  github.settings.organizationSecrets.push('PLATE_MODEL_KEY');
  expect(await doctor(world())).toEqual({ findings: [], unchecked: [] });
  github.traffic.reset();
  const again = await clone.init();
  expect([again.files.filter(({ action }) => action !== 'kept'), again.todo, github.traffic.writes]).toEqual([
    [],
    [],
    [],
  ]);
});

it('takes a repository with no commits to merged code', async () => {
  const { github, folder, cwd, world, ...clone } = await cloned({ files: null });
  expect(kindsOf((await doctor(world())).findings)).toEqual(['broken-config']);
  const first = 'mkdir -p src test; printf ".PHONY: test\\ntest:\\n\\tnode --test\\n" > Makefile; build';
  writeFileSync(join(folder, '3.sh'), `[ "$PLATE_WORK" != build ] || { ${first}; }`);
  const report = await clone.init('admin', { agent: { command: `sh '${AGENT}' '${folder}'` } });
  expect([report.commands, kindsOf(report.todo)]).toEqual([{ test: 'make test', toCome: true }, ['commit']]);
  await clone.push();
  expect(await doctor(world())).toEqual({ findings: [], unchecked: [] });

  const plate = JSON.parse(github.admin.file('.plate') ?? '');
  plate.engine.confine = plate.autonomy.schedules_enabled = false;
  github.admin.commit('main', { '.plate': JSON.stringify(plate) });
  fileEpic(github.writer, [{ number: 2, traces: [3] }]);
  await go(world(), EPIC, undefined);
  const { waits } = await runCycles(
    world(),
    {},
    { maxCycles: 6, sleepSeconds: 0, untilDone: true, signal: new AbortController().signal },
  );
  expect([waits, github.writer.file('src/t3.mjs')]).toEqual([[], 'export const value = 3;\n']);
  expect(readdirSync(cwd)).not.toContain('src');
});

it('does what a lesser token may, and says the rest', async () => {
  const { cwd, ...clone } = await cloned({ files: PROJECT, discussions: false });
  const offline = await init({
    cwd,
    choices: {},
    dryRun: false,
    connect: () => Promise.reject(new Failure('input', 'No token.')),
  });
  expect([kindsOf(offline.todo), readdirSync(cwd)]).toEqual([
    ['no-github', 'commit'],
    expect.arrayContaining(['.plate']),
  ]);
  const reader = await clone.init('stranger');
  expect([reader.labels, kindsOf(reader.todo)]).toEqual([[], ['missing-labels', 'discussions-off', 'commit']]);
  expect(kindsOf(reader.unchecked)).toEqual(['pulls-forbidden', 'missing-key', 'ci-held']);
  const writer = await clone.init('writer');
  expect(writer.labels.length).toBeGreaterThan(EXPECTED_LABELS.length / 2);
  expect([writer.discussionsTurnedOn, kindsOf(writer.unchecked)]).toEqual([false, ['pulls-forbidden']]);
});

it('previews the procedures that the new tolerance lets run', async () => {
  const { cwd, ...clone } = await cloned({ files: PROJECT });
  const path = join(cwd, '.agentic/procedures/tidy.json');
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path,
    JSON.stringify({ id: 'tidy', cadence: 'weekly', risk_level: 'high', steps: [{ tool: 'plate_costs' }] }),
  );
  const tidy = async (risk: Choices['risk']) =>
    (await clone.init('admin', { risk }, true)).preview.procedures.filter(({ id }) => id === 'tidy');
  expect([await tidy('low'), await tidy('high')]).toMatchObject([[], [{ cadence: 'weekly' }]]);
});

it('names each planted fault, and a broken .plate', async () => {
  const { github, world } = await cloned({
    actionsMayOpenPulls: false,
    files: {
      '.plate': JSON.stringify({
        version: '1.2',
        autonomy: { risk_tolerance: 'low' },
        engine: { agent: 'codex', test: 'make' },
      }),
      '.agentic/procedures/a.json': '{',
      '.github/workflows/autonomy.yml': textOf(TEMPLATE).replace('      statuses: write\n', ''),
      '.github/workflows/ci.yml': CI.replace('pull_request', '{ pull_request: { branches: [main] } }'),
      '.github/workflows/deploy.yml': 'on: { push: { branches: [main] } }',
      '.github/workflows/merge.yml': 'on: status\njobs: { a: { steps: [{ run: gh pr merge --auto }] } }',
    },
  });
  github.writer.setStatus(github.writer.sha() ?? '', 'outside');
  const lift = [
    github.protect({ requiredChecks: ['build', 'outside', 'lint'] }),
    github.protect({ branches: ['trace/**'] }),
  ];
  github.traffic.reset();
  const { findings, unchecked } = await doctor(world(), ['ci-not-named']);
  expect([unchecked, github.traffic.writes]).toEqual([[], []]);
  expect(kindsOf(findings)).toEqual([
    'permissions',
    'pulls-forbidden',
    'missing-key',
    'budget-too-small',
    'ci-held',
    'ci-filtered',
    'check-unproduced',
    'rules',
    'deploy-not-started',
    'rival-auto-merge',
    'broken-procedure',
  ]);

  for (const undo of lift) undo();
  github.admin.commit('main', { '.plate': '{ "version": "1.2", "engine": { "agnet": "codex" } }' });
  expect((await doctor(world())).findings).toMatchObject([
    { kind: 'broken-config', message: expect.stringContaining('agnet') },
  ]);
});

it('puts the findings in the plan on offer, at no cost to an idle tick', async () => {
  const files = { '.github/workflows/autonomy.yml': textOf(TEMPLATE), '.github/workflows/ci.yml': CI };
  const story = await Story.begin({ features: [{ number: 2, traces: [3] }], approved: false, files });
  story.github.writer.comment(EPIC, '/plate plan');
  await story.tick();
  expect(story.comments().at(-1)).toMatch(/What could stall it\n\n- .*does not wake when `Tests` ends/);
  await story.expectAtRest();
  expect(JSON.stringify(story.github.traffic.log)).not.toMatch(/actions\/(secrets|workflows)/);
});

it('builds no Epic in a run for procedures only', async () => {
  const story = await Story.begin({ features: [{ number: 2, traces: [3] }] });
  const { orders, again } = await story.tick({ proceduresOnly: true });
  expect([orders, again, story.github.writer.branches()]).toEqual([[], false, ['main']]);
  expect(story.waits).toContain('#1 waits: this workflow builds no Epics.');
  await story.tick();
  expect(story.inFlight).toEqual(['build 3']);
});
