import { describe, expect, it } from 'vitest';
import { AUTONOMY, ENGINE_ACTION, ROOT_ACTION, TEMPLATE, textOf, WORKFLOWS } from './files.js';
import { actionErrors, workflowErrors } from './parse.js';

describe("GitHub's workflow parser", () => {
  it.each(WORKFLOWS)('accepts %s', async (path) => {
    expect(await workflowErrors(path, textOf(path))).toEqual([]);
  });

  it.each([ROOT_ACTION, ENGINE_ACTION])('accepts %s', (path) => {
    expect(actionErrors(path, textOf(path))).toEqual([]);
  });

  it.each([
    [AUTONOMY, 'runs-on:', 'runs-at:', /runs-at/],
    [AUTONOMY, "if: needs.tick.outputs.matrix != ''", "if: secrets.model-key != ''", /secrets/],
    [AUTONOMY, 'workflows/work.yml', 'workflows/missing.yml', /Unable to find/],
    [TEMPLATE, 'app-key:', 'app-secret:', /app-secret/],
  ])('rejects %s with "%s" changed to "%s"', async (path, before, after, error) => {
    expect(await workflowErrors(path, textOf(path).replace(before, after))).toContainEqual(
      expect.stringMatching(error),
    );
  });

  it('rejects a composite action that reads a secret', () => {
    const broken = textOf(ROOT_ACTION).replace('inputs.model-key', 'secrets.model-key');
    expect(actionErrors(ROOT_ACTION, broken)).toContainEqual(expect.stringMatching(/secrets/));
  });
});
