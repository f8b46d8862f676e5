import { fileURLToPath } from 'node:url';
import { PROJECT } from '../../scenarios/project.js';
import { TEMPLATE, textOf } from '../../workflows/files.js';

const AGENT = fileURLToPath(new URL('../../scenarios/agent.sh', import.meta.url));

/** The scenarios' project, set up for autonomy. Its agent is a script that keeps its notes in `folder`. */
export function projectWith(folder: string, autonomy: object = {}): Record<string, string> {
  const budget = { daily: 5_000_000, per_cycle: 2_000_000 };
  const agent = { command: `sh '${AGENT}' '${folder}'` };
  const plate = {
    version: '1.2',
    autonomy: { risk_tolerance: 'medium', token_budget: budget, schedules_enabled: false, ...autonomy },
    engine: { review_spec: false, agent, test: 'node test/all.mjs', checks: ['build'], confine: false },
  };
  return { ...PROJECT, '.plate': JSON.stringify(plate), '.github/workflows/autonomy.yml': textOf(TEMPLATE) };
}
