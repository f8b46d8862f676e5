// act ignores permissions, so they are read here.
import { describe, expect, it } from 'vitest';
import { AUTONOMY, calledPath, CI, jobAt, TEMPLATE, textOf, WORK, workflowAt, WORKFLOWS } from './files.js';
import type { Job, Permissions } from './files.js';

const OWN = '.github/workflows/plate.yml';
const RELEASE = '.github/workflows/release.yml';
const PROCEDURES = 'workflows-templates/procedures.yml';
const FIX = 'workflows-templates/fix-until-green.yml';

const jobs = WORKFLOWS.flatMap((path) =>
  Object.entries(workflowAt(path).jobs).map(([id, job]) => ({ label: `${path} ${id}`, job })),
);
const byJob = <T>(read: (job: Job) => T) => Object.fromEntries(jobs.map(({ label, job }) => [label, read(job)]));

describe('permissions', () => {
  const writer = {
    actions: 'write',
    checks: 'read',
    contents: 'write',
    discussions: 'write',
    issues: 'write',
    'pull-requests': 'write',
    statuses: 'write',
  };

  it('are exactly these', () => {
    expect(byJob((job) => job.permissions)).toEqual({
      [`${TEMPLATE} autonomy`]: writer,
      [`${AUTONOMY} tick`]: writer,
      [`${AUTONOMY} item`]: { actions: 'write', contents: 'read' },
      [`${AUTONOMY} wake`]: { actions: 'write' },
      [`${WORK} work`]: { contents: 'read' },
      [`${WORK} wake`]: { actions: 'write' },
      [`${CI} ci`]: { contents: 'read' },
      [`${OWN} autonomy`]: writer,
      [`${PROCEDURES} procedures`]: writer,
      [`${FIX} hold`]: writer,
      [`${FIX} fix`]: { contents: 'read' },
      [`${FIX} push`]: { contents: 'write' },
      [`${RELEASE} check`]: { contents: 'read' },
      [`${RELEASE} tag`]: { contents: 'write' },
    });
  });

  it.each(WORKFLOWS)('are none by default in %s', (path) => {
    expect(workflowAt(path).permissions).toEqual({});
  });

  // GitHub refuses to start a run in which a called job asks for more than its caller has, even a skipped job.
  it.each(jobs.filter(({ job }) => job.uses))('of $label are just what the jobs it calls ask for', ({ job }) => {
    const asked: Permissions = {};
    for (const called of Object.values(workflowAt(calledPath(job.uses ?? '')).jobs)) {
      for (const [scope, level] of Object.entries(called.permissions ?? {})) {
        if (asked[scope] !== 'write') asked[scope] = level;
      }
    }
    expect(job.permissions).toEqual(asked);
  });
});

describe('secrets', () => {
  it('reach exactly these jobs', () => {
    // Any other mention, such as `secrets: inherit` or toJSON(secrets), shows up under its own text.
    const mentioned = (job: Job) => JSON.stringify(job).match(/(?<!-)\bsecrets\b(?!":(\{|"\$))(\.[\w-]+)?/g) ?? [];
    expect(byJob(mentioned)).toEqual({
      [`${TEMPLATE} autonomy`]: ['secrets.PLATE_TOKEN', 'secrets.PLATE_APP_KEY', 'secrets.PLATE_MODEL_KEY'],
      [`${AUTONOMY} tick`]: ['secrets.github-token', 'secrets.app-key'],
      [`${AUTONOMY} item`]: ['secrets.model-key', 'secrets.setup-secrets'],
      [`${AUTONOMY} wake`]: [],
      [`${WORK} work`]: ['secrets.model-key', 'secrets.setup-secrets', 'secrets.model-key'],
      [`${WORK} wake`]: [],
      [`${CI} ci`]: [],
      [`${OWN} autonomy`]: ['secrets.PLATE_TOKEN', 'secrets.PLATE_APP_KEY', 'secrets.PLATE_MODEL_KEY'],
      [`${PROCEDURES} procedures`]: ['secrets.PLATE_TOKEN', 'secrets.PLATE_APP_KEY', 'secrets.PLATE_MODEL_KEY'],
      [`${FIX} hold`]: [],
      [`${FIX} fix`]: ['secrets.PLATE_MODEL_KEY'],
      [`${FIX} push`]: ['secrets.PLATE_TOKEN'],
      [`${RELEASE} check`]: [],
      [`${RELEASE} tag`]: [],
    });
  });

  it('are passed by name, since `inherit` does not cross organizations', () => {
    expect(jobAt(TEMPLATE, 'autonomy').secrets).toEqual({
      'github-token': '${{ secrets.PLATE_TOKEN }}',
      'app-key': '${{ secrets.PLATE_APP_KEY }}',
      'model-key': '${{ secrets.PLATE_MODEL_KEY }}',
    });
  });

  it.each(WORKFLOWS)('cannot reach every job of %s through a top-level env', (path) => {
    expect(workflowAt(path)).not.toHaveProperty('env');
  });
});

describe('steps', () => {
  it.each([
    [AUTONOMY, 'tick', 'tick'],
    [AUTONOMY, 'wake', 'wake'],
    [WORK, 'wake', 'wake'],
  ])('%s %s runs the engine and nothing else', (path, id, command) => {
    expect(jobAt(path, id).steps).toMatchObject([{ uses: '$/.github/actions/engine', with: { command } }]);
  });

  it("the work job runs the user's setup action between the engine's two steps, and each gets its own secret alone", () => {
    const steps = jobAt(WORK, 'work').steps ?? [];
    expect(
      steps.map(({ uses, with: given }) => [uses, given?.command, JSON.stringify(given).match(/secrets\.[\w-]+/g)]),
    ).toEqual([
      ['$/.github/actions/engine', 'prepare', ['secrets.model-key']],
      ['./.github/actions/plate-setup', undefined, ['secrets.setup-secrets']],
      ['$/.github/actions/engine', 'work', ['secrets.model-key']],
    ]);
  });

  it.each(WORKFLOWS)('%s never uses pull_request_target', (path) => {
    expect(textOf(path)).not.toContain('pull_request_target');
  });

  it('our own CI runs .ci/run', () => {
    expect(jobAt(CI, 'ci').steps?.flatMap((step) => step.run ?? [])).toEqual(['.ci/run']);
  });
});
