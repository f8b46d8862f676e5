import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseConfig } from '../../src/core/config/config.js';
import { findCaller } from '../../src/core/setup/caller.js';
import type { Setup, TargetRules } from '../../src/core/setup/setup.js';
import { readWorkflow } from '../../src/core/setup/workflow.js';
import { diagnose } from '../../src/procedures/checks/setup/index.js';
import { PERMISSIONS } from '../../src/procedures/checks/setup/permissions.js';
import { AUTONOMY, jobAt, ROOT, TEMPLATE, textOf } from '../workflows/files.js';

const CALLER = textOf(TEMPLATE);
const job = (fields: string, on = 'pull_request', name = 'CI') =>
  `name: ${name}\non: ${on}\njobs:\n  build: { ${fields} }`;
const running = (command: string) => `steps: [{ run: ${JSON.stringify(command)} }]`;
const ci = (on = 'pull_request') => job(running('npm test'), on);
const stored = (...names: string[]) => ({ names, whole: true });
const BARE = { secrets: stored('PLATE_MODEL_KEY') };

interface Planted extends Partial<Omit<Setup, 'rules'>> {
  files?: Record<string, string>;
  autonomy?: object;
  engine?: object;
  rules?: Partial<TargetRules>;
}

/** A healthy repository, but for what is planted. */
function setupWith({ files, autonomy, engine, rules, ...rest }: Planted): Setup {
  const workflows = Object.entries({ autonomy: CALLER, ci: ci(), ...files }).map(([name, text]) =>
    readWorkflow({ path: `.github/workflows/${name}.yml`, text }),
  );
  const plate = {
    version: '1.2',
    autonomy: { risk_tolerance: 'medium', token_budget: { daily: 5e6, per_cycle: 2e6 }, ...autonomy },
    engine: { agent: 'claude', test: 'npm test', ...engine },
  };
  const none = { approvals: 0, dismissStale: false, checks: [], signatures: false, types: [], pushed: {} };
  return {
    config: parseConfig(JSON.stringify(plate)),
    hasPlate: true,
    target: 'main',
    workflows,
    caller: findCaller(workflows),
    secrets: stored('PLATE_MODEL_KEY', 'PLATE_TOKEN'),
    variables: stored(),
    discussionsOn: true,
    actionsMayOpenPulls: true,
    reported: [],
    rules: { ...none, mergeMethod: 'merge', canMerge: true, ...rules },
    ...rest,
  };
}

const caller = (from: string | RegExp, to = ''): Planted => ({ files: { autonomy: CALLER.replace(from, to) } });
const other = (text: string): Planted => ({ files: { other: text } });
const required = (name: string, text = ci()): Planted => ({ rules: { checks: [name] }, files: { ci: text } });
const MATRIX = 'strategy: { matrix: { node: [20] } }';
const APP = { secrets: stored('PLATE_MODEL_KEY', 'PLATE_APP_KEY'), variables: stored('PLATE_APP_ID') };
const UNHELD = { ...BARE, engine: { approve_ci: true } };
const DEPLOY = job(running('./deploy.sh'), '{ push: { branches: [main] } }', 'Ship');

describe('doctor', () => {
  it.each<[string, Planted, RegExp]>([
    ['no-config', { hasPlate: false }, /plate init/],
    ['off', { autonomy: { enabled: false } }, /autonomy\.enabled/],
    ['off', { autonomy: { risk_tolerance: undefined } }, /--risk/],
    ['no-agent', { engine: { agent: undefined } }, /--agent/],
    ['no-test', { engine: { test: undefined } }, /--test/],
    ['no-caller', { files: { autonomy: 'on: push' } }, /plate init/],
    ['broken-workflow', other('on: [push'), /other\.yml/],
    ['broken-workflow', other('on: *missing'), /other\.yml/],
    ['caller-disabled', { callerState: 'disabled_inactivity' }, /Enable/],
    ['missing-trigger', caller(/ {2}schedule.*\n/), /`schedule`/],
    ['ci-not-named', other(job('', 'pull_request', 'C++ lint')), /Add `C\\\+\\\+ lint`/],
    ['ci-not-named', caller('    types: [completed]\n', '$&    branches: [main]\n'), /branch filter/],
    [
      'ci-not-named',
      caller('    types: [completed]\n', "$&    branches: ['trace/**', 'feature/**']\n"),
      /branch filter/,
    ],
    ['ci-not-named', { ...other(job('name: e2e', 'push', 'Nightly')), engine: { checks: ['e2e'] } }, /Nightly/],
    ['permissions', caller('issues: write', 'issues: read'), /Add `issues: write` to/],
    ['pulls-forbidden', { ...UNHELD, actionsMayOpenPulls: false }, /Allow GitHub Actions/],
    ['discussions-off', { discussionsOn: false }, /Settings/],
    ['missing-key', { secrets: stored('PLATE_TOKEN') }, /gh secret set PLATE_MODEL_KEY/],
    ['missing-key', caller('secrets.PLATE_MODEL_KEY', 'secrets.our_key'), /gh secret set OUR_KEY/],
    ['missing-key', { ...caller(/ {4}secrets:[\s\S]*/, '    secrets: inherit'), engine: UNHELD.engine }, /inherit/],
    ['half-an-app', { variables: stored('PLATE_APP_ID') }, /id but not its key/],
    ['budget-too-small', { autonomy: { token_budget: {} } }, /per_cycle/],
    ['ci-held', BARE, /PLATE_TOKEN/],
    ['ci-held', { actor: 'actions' }, /approve_ci/],
    ['ci-filtered', { files: { ci: ci('{ pull_request: { branches: [main] } }') } }, /trace\/\*\*/],
    ['no-ci', { files: { ci: ci('workflow_dispatch') } }, /engine\.checks/],
    ['ci-ignored', { engine: { checks: [] } }, /ci\.yml/],
    ['check-unproduced', required('lint'), /`lint`, which `main` requires/],
    ['check-unproduced', { engine: { checks: ['lint'] } }, /`engine.checks` names/],
    ['check-unproduced', required('build', job(MATRIX)), /matrix/],
    ['check-unproduced', required('build', job('name: Build it')), /`build`/],
    ['check-skipped', required('build', ci('{ pull_request: { paths: [src] } }')), /path filter/],
    ['check-skipped', { rules: { checks: ['build'], types: ['merge_queue'] } }, /merge_group/],
    ['reviews-required', { rules: { approvals: 2 } }, /2 approving reviews/],
    ['rules', { rules: { signatures: true } }, /GitHub App/],
    ['rules', { rules: { canMerge: false } }, /merge method/],
    ['rules', { rules: { types: ['required_deployments'] } }, /required_deployments/],
    ['rules', { rules: { pushed: { 'trace/**': ['non_fast_forward'] } } }, /Exclude `trace/],
    [
      'rules',
      {
        ...UNHELD,
        files: { ci: ci('[pull_request, merge_group]') },
        rules: { checks: ['build'], types: ['merge_queue'] },
      },
      /merge queue/,
    ],
    ['deploy-not-started', { ...UNHELD, ...other(DEPLOY) }, /other\.yml/],
    ['deploy-not-started', { ...UNHELD, ...other(job('environment: live', 'push', 'Ship')) }, /other\.yml/],
    ['rival-auto-merge', other(job(running('gh pr merge --auto'), 'status')), /other\.yml/],
    ['rival-auto-merge', other(job('steps: [{ uses: someone/automerge-action@v1 }]', 'status')), /Delete/],
    [
      'rival-auto-merge',
      other(job(`if: "github.actor != 'dependabot[bot]'", ${running('gh pr merge')}`, 'status')),
      /guards/,
    ],
  ])('finds only %s (case %#)', (kind, planted, words) => {
    const { findings, unchecked } = diagnose(setupWith(planted));
    expect({ kinds: findings.map((finding) => finding.kind), unchecked }).toEqual({ kinds: [kind], unchecked: [] });
    expect(`${findings[0]?.message} ${findings[0]?.fix}`).toMatch(words);
  });

  it.each<[string, Planted]>([
    ['a personal token', { actionsMayOpenPulls: false, ...other(DEPLOY) }],
    ['an App and signed commits', { ...APP, rules: { signatures: true } }],
    ['GITHUB_TOKEN that approves its runs', UNHELD],
    ['GITHUB_TOKEN and no CI', { ...BARE, engine: { checks: [] }, files: { ci: ci('workflow_dispatch') } }],
    ['a command that needs no key', { secrets: stored('PLATE_TOKEN'), engine: { agent: { command: './a' } } }],
    [
      'procedures only',
      { files: { autonomy: textOf('workflows-templates/procedures.yml') }, engine: { test: undefined } },
    ],
    [
      'a single step',
      caller(
        / {4}uses:.*\n([\s\S]*) {4}with:[\s\S]*/,
        '$1    steps:\n      - uses: plate/autonomy@v1\n        with:\n          github-token: ${{ secrets.PLATE_TOKEN }}\n          model-key: ${{ secrets.PLATE_MODEL_KEY }}',
      ),
    ],
    ['a BOM and CRLF', { files: { autonomy: `\uFEFF${CALLER.replaceAll('\n', '\r\n')}` } }],
    [
      'a filter that lets stacks through',
      { files: { ci: ci("{ pull_request: { branches: [main, 'trace/**', 'feature/**'] } }") } },
    ],
    ['a required job', required('build')],
    ['a required matrix leg', required('build (20)', job(MATRIX))],
    ['a required job with an expression', required('Node 20', job(`name: 'Node \${{ matrix.node }}', ${MATRIX}`))],
    ['a required job of a called workflow', required('build / unit', job('uses: ./.github/workflows/t.yml'))],
    ['a required check from outside Actions', { ...required('ci/other'), reported: ['ci/other'] }],
    ['our own status required', required('plate/verify')],
    ['tests on push', { ...UNHELD, files: { ci: ci('[push, pull_request]') } }],
    ['a release on tags', { ...UNHELD, ...other(job('', "{ push: { tags: ['v*'] } }", 'Release')) }],
    [
      "Dependabot's auto-merge",
      other(job(`if: "github.actor == 'dependabot[bot]'", ${running('gh pr merge')}`, 'status')),
    ],
    ['fix-until-green beside it', other(textOf('workflows-templates/fix-until-green.yml'))],
  ])('finds nothing with %s', (_, planted) => {
    expect(diagnose(setupWith(planted))).toEqual({ findings: [], unchecked: [] });
  });

  it('guesses nothing that it could not read', () => {
    const blind = { secrets: { names: [], whole: false }, actionsMayOpenPulls: undefined, reported: undefined };
    const { findings, unchecked } = diagnose(setupWith({ ...blind, ...other(DEPLOY), rules: { checks: ['lint'] } }));
    expect(findings).toEqual([]);
    expect(unchecked.map(({ kind }) => kind)).toEqual([
      'pulls-forbidden',
      'missing-key',
      'ci-held',
      'check-unproduced',
      'deploy-not-started',
    ]);
  });

  it('asks for the permissions that the tick has', () => {
    expect(PERMISSIONS).toEqual(jobAt(AUTONOMY, 'tick').permissions);
  });

  it("finds nothing in this repository's own files", () => {
    const workflows = readdirSync(join(ROOT, '.github/workflows'))
      .map((name) => `.github/workflows/${name}`)
      .map((path) => readWorkflow({ path, text: textOf(path) }));
    const own = setupWith({ config: parseConfig(textOf('.plate')), workflows, caller: findCaller(workflows) });
    expect(own.caller?.workflow.path).toBe('.github/workflows/plate.yml');
    expect(diagnose(own)).toEqual({ findings: [], unchecked: [] });
  });
});
