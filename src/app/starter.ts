import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from '../core/failure.js';
import type { Starter } from '../core/setup/survey.js';
import { ISSUE_TEMPLATES } from '../report/starter/issue-templates.js';
import { PERSONA, PERSONA_PATH } from '../report/starter/persona.js';

/** The package's root is one folder above the bundle, and two above this source. */
function shipped(name: string): string {
  const above = dirname(import.meta.dirname);
  const path = [above, dirname(above)].map((root) => join(root, 'workflows-templates', name)).find(existsSync);
  if (!path) throw new Failure('unavailable', 'This install lacks its workflow templates.', 'Install it again.');
  return readFileSync(path, 'utf8');
}

export function starter(): Starter {
  const templates = Object.entries(ISSUE_TEMPLATES).map(
    ([name, text]) => [`.github/ISSUE_TEMPLATE/${name}.md`, text] as const,
  );
  return {
    workflow: shipped('autonomy.yml'),
    documents: { ...Object.fromEntries(templates), [PERSONA_PATH]: PERSONA },
  };
}
