import { quote } from '../core/text.js';
import { goalsPage } from './checks/goals.js';
import type { Inspection } from './inspection.js';

type Test = (inspection: Inspection) => boolean | Promise<boolean>;

async function hasFile({ github, snapshot }: Inspection, path: string): Promise<boolean> {
  const at = `${snapshot.policy.oid}:${path.trim().replace(/^\.?\/|\/$/g, '')}`;
  return (await github.query<{ object: object | null }>('object(expression: $at) { oid }', { at })).object !== null;
}

const NAMED = new Map<string, Test>([
  ['goals_page_present', async (inspection) => (await goalsPage(inspection)) !== undefined],
  ['plate_config_present', ({ repository }) => repository.plate !== undefined],
  ['agent_configured', ({ snapshot }) => snapshot.config.engine.agent !== undefined],
]);

export const REQUIREMENTS = [...NAMED.keys(), 'file:PATH'].join(', ');

function testOf(name: string): Test | undefined {
  const path = /^file:(.+)$/i.exec(name)?.[1];
  return path === undefined ? NAMED.get(name.toLowerCase()) : (inspection) => hasFile(inspection, path);
}

export function isRequirement(name: string): boolean {
  return testOf(name) !== undefined;
}

/** The first requirement that does not hold, as a clause. */
export async function unmet(inspection: Inspection, requires: readonly string[]): Promise<string | undefined> {
  for (const name of requires)
    if (!(await testOf(name)?.(inspection))) return `it requires ${quote(name)}, which does not hold`;
  return undefined;
}
