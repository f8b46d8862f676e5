// An input is declared in up to three files and handed down through them; these tests keep the copies in step.
import { posix } from 'node:path';
import { describe, expect, it } from 'vitest';
import { interpolate } from './expressions.js';
import { actionAt, AUTONOMY, ENGINE_ACTION, jobAt, ROOT_ACTION, TEMPLATE, WORK, workflowAt } from './files.js';

const root = actionAt(ROOT_ACTION);
const engine = actionAt(ENGINE_ACTION);
const handedOn = (names: string[]) => Object.fromEntries(names.map((name) => [name, `\${{ inputs.${name} }}`]));

describe('the root action', () => {
  it('has the inputs that users rely on', () => {
    const fixed = ['command', 'risk', 'epic', 'procedure', 'dry-run', 'github-token', 'app-id', 'app-key', 'model-key'];
    expect(Object.keys(root.inputs)).toEqual(expect.arrayContaining(fixed));
    expect(root.inputs.command?.default).toBe('cycle');
  });

  it('declares the same inputs as the engine, and hands each one on', () => {
    expect(root.inputs).toEqual(engine.inputs);
    expect(root.runs).toEqual({
      using: 'composite',
      steps: [{ id: 'engine', uses: '$/.github/actions/engine', with: handedOn(Object.keys(engine.inputs)) }],
    });
  });

  it("hands back each of the engine's outputs", () => {
    const outputs = Object.entries(engine.outputs).map(([name, output]) => [
      name,
      { ...output, value: `\${{ steps.engine.outputs.${name} }}` },
    ]);
    expect(root.outputs).toEqual(Object.fromEntries(outputs));
  });

  it('runs dist/index.js on Node 24', () => {
    expect(engine.runs.using).toBe('node24');
    expect(posix.join(posix.dirname(ENGINE_ACTION), engine.runs.main ?? '')).toBe('dist/index.js');
  });
});

describe('the reusable workflow', () => {
  const { inputs: all = {}, secrets = {} } = workflowAt(AUTONOMY).on.workflow_call ?? {};
  const { order: _order, ...ofJob } = workflowAt(WORK).on.workflow_call?.inputs ?? {};
  const inputs = Object.fromEntries(Object.entries(all).filter(([name]) => !(name in ofJob)));
  const tick = jobAt(AUTONOMY, 'tick').steps?.[0]?.with ?? {};

  it("takes the action's inputs, with the token and the keys as secrets", () => {
    const keys = ['github-token', 'app-key', 'model-key'];
    expect(Object.keys(secrets)).toEqual([...keys, 'setup-secrets']);
    const taken = ['command', 'order', 'setup-outcome', 'goal', 'until', 'agent', ...Object.keys(inputs), ...keys];
    expect(taken.sort()).toEqual(Object.keys(root.inputs).sort());
  });

  it.each(Object.entries(inputs))('describes %s as the action does', (name, input) => {
    expect({ description: input.description, default: String(input.default) }).toEqual(root.inputs[name]);
  });

  it("hands back each of the tick's outputs but the matrix", () => {
    const names = Object.keys(engine.outputs).filter((name) => name !== 'matrix');
    const from = (source: string, name: string) => `\${{ ${source}.tick.outputs.${name} }}`;
    expect(workflowAt(AUTONOMY).on.workflow_call).toMatchObject({
      outputs: Object.fromEntries(names.map((name) => [name, { value: from('jobs', name) }])),
    });
    expect(jobAt(AUTONOMY, 'tick')).toMatchObject({
      outputs: Object.fromEntries(names.map((name) => [name, from('steps', name)])),
    });
  });

  it('hands every input to the tick', () => {
    expect(tick).toMatchObject(handedOn(Object.keys(inputs)));
    expect(jobAt(TEMPLATE, 'autonomy').with).toMatchObject(handedOn(['risk', 'epic']));
  });

  it("hands the work job's inputs down to it", () => {
    expect(all).toMatchObject(ofJob);
    expect(jobAt(AUTONOMY, 'item').with).toMatchObject(handedOn(Object.keys(ofJob)));
  });

  it.each([
    ['big-linux', 'big-linux'],
    ['["self-hosted", "linux"]', ['self-hosted', 'linux']],
    ['{"group": "agents"}', { group: 'agents' }],
  ])('runs work on the runner %s', (runner, expected) => {
    const asJson = String(jobAt(WORK, 'work')['runs-on']).replace(/^\$\{\{(.*)\}\}$/, '${{ toJSON($1) }}');
    expect(JSON.parse(interpolate(asJson, { inputs: { runner } }))).toEqual(expected);
  });

  it('does not wake anything in a dry run', () => {
    expect(jobAt(AUTONOMY, 'wake').steps?.[0]?.with).toMatchObject(handedOn(['dry-run']));
  });

  it.each([
    ['personal', 'personal'],
    ['', 'built-in'],
  ])('with the token secret %j gives the tick the %s token', (secret, expected) => {
    const contexts = { secrets: { 'github-token': secret }, github: { token: 'built-in' } };
    expect(interpolate(String(tick['github-token']), contexts)).toBe(expected);
  });
});
