// act ignores concurrency and runs an empty matrix once, so both are read here.
import { describe, expect, it } from 'vitest';
import { holds, interpolate } from './expressions.js';
import { AUTONOMY, jobAt, TEMPLATE, WORK, workflowAt } from './files.js';

describe('concurrency', () => {
  const { concurrency } = jobAt(AUTONOMY, 'tick');
  const groupOf = (run: number, event: object, inputs: object) =>
    interpolate(concurrency?.group ?? '', { github: { run_id: String(run), event }, inputs });
  const shared = groupOf(1, {}, {});

  it('binds the tick alone, so that work never holds up the next run', () => {
    const bound = [TEMPLATE, AUTONOMY, WORK].flatMap((path) => {
      const workflow = workflowAt(path);
      const scopes = Object.entries({ workflow, ...workflow.jobs });
      return scopes.filter(([, scope]) => scope.concurrency).map(([id]) => `${path} ${id}`);
    });
    expect(bound).toEqual([`${AUTONOMY} tick`]);
  });

  it('never cancels a running tick', () => {
    expect(concurrency?.['cancel-in-progress']).toBe(false);
  });

  it.each([
    ['an event', {}, { risk: '', epic: '', procedure: '', 'dry-run': false }],
    ['a wake', { inputs: { risk: '', epic: '' } }, {}],
    ['a caller that sets the same risk for every run', {}, { risk: 'high' }],
  ])('puts %s in the shared group', (_, event, inputs) => {
    expect(groupOf(2, event, inputs)).toBe(shared);
  });

  it.each([
    [{ inputs: { risk: 'high' } }, { risk: 'high' }],
    [{ inputs: { epic: '7' } }, { epic: '7' }],
    [{ inputs: { procedure: 'cost-rollup' } }, { procedure: 'cost-rollup' }],
    [{}, { epic: '7' }],
    [{}, { procedure: 'cost-rollup' }],
    [{}, { 'dry-run': true }],
  ])('lets nothing displace, or be displaced by, a run with event %j and inputs %j', (event, inputs) => {
    expect(new Set([shared, groupOf(1, event, inputs), groupOf(2, event, inputs)]).size).toBe(3);
  });
});

describe('the matrix', () => {
  const item = jobAt(AUTONOMY, 'item');

  it.each([
    ['', false],
    ['[]', false],
    ['[{"name":"build-10","order":"…"}]', true],
  ])('with the output %j runs: %s', (matrix, runs) => {
    expect(holds(item.if, { needs: { tick: { outputs: { matrix } } } })).toBe(runs);
  });

  it("is the tick's output", () => {
    expect(jobAt(AUTONOMY, 'tick').outputs?.matrix).toBe('${{ steps.tick.outputs.matrix }}');
    expect(item.needs).toBe('tick');
    const legs = [{ name: 'build-10', order: 'the order' }];
    const needs = { tick: { result: 'success', outputs: { matrix: JSON.stringify(legs) } } };
    const asJson = (item.strategy?.matrix.item ?? '').replace(/^\$\{\{(.*)\}\}$/, '${{ toJSON($1) }}');
    expect(JSON.parse(interpolate(asJson, { needs }))).toEqual(legs);
  });

  it('gives each leg its name and its order', () => {
    const matrix = { item: { name: 'build-10', order: 'the order' } };
    expect(interpolate(item.name ?? '', { matrix })).toBe('build-10');
    expect(interpolate(item.with?.order ?? '', { matrix })).toBe('the order');
  });

  it('lets the other legs finish when one fails', () => {
    expect(item.strategy?.['fail-fast']).toBe(false);
  });

  it('wakes the next run after each leg, however its work ended', () => {
    expect(item.uses).toBe(`$/${WORK}`);
    expect(jobAt(WORK, 'wake')).toMatchObject({ needs: 'work', if: 'always()' });
  });
});
