import { stringify } from 'yaml';
import { patternFor } from './caller.js';

export const SETUP_ACTION = '.github/actions/plate-setup/action.yml';

/** The shipped template, naming a repository's CI workflows. With none it keeps the template's, since GitHub wants one. */
export function callerFrom(template: string, ci: readonly string[], setupAction: boolean): string {
  const names = stringify([...new Set(ci)].map(patternFor), {
    collectionStyle: 'flow',
    flowCollectionPadding: false,
    lineWidth: 0,
  });
  const named = ci.length > 0 ? template.replace('[CI]', () => names.trim()) : template;
  return setupAction ? named.replace(/^ {4}with:(\r?\n)/m, '$&      setup-action: true$1') : named;
}

/** A setup action that installs a package manager. */
export function setupActionFor(install: string): string {
  return stringify({
    name: 'Prepare the runner',
    description: 'Installs what the setup and test commands in .plate need, before any agent runs.',
    inputs: { secrets: { description: "The workflow's setup-secrets" } },
    runs: { using: 'composite', steps: [{ shell: 'bash', run: install }] },
  });
}
