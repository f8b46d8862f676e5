import { convertWorkflowTemplate, NoOperationTraceWriter, parseWorkflow } from '@actions/workflow-parser';
import { convertActionTemplate, parseAction } from '@actions/workflow-parser/actions/index';
import { describe, expect, it } from 'vitest';
import { AUTONOMY, ENGINE_ACTION, ROOT_ACTION, TEMPLATE, textOf, WORKFLOWS } from './files.js';

async function workflowErrors(name: string, content: string): Promise<string[]> {
  const { context, value } = parseWorkflow({ name, content }, new NoOperationTraceWriter());
  const files = { getFileContent: async ({ path }: { path: string }) => ({ name: path, content: textOf(path) }) };
  if (value) await convertWorkflowTemplate(context, value, files, { fetchReusableWorkflowDepth: 1 });
  return context.errors.getErrors().map(({ message }) => message);
}

function actionErrors(name: string, content: string): string[] {
  const { context, value } = parseAction({ name, content }, new NoOperationTraceWriter());
  if (value) convertActionTemplate(context, value);
  return context.errors.getErrors().map(({ message }) => message);
}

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
