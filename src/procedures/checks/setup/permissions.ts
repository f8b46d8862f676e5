import { actorOf, type Setup } from '../../../core/setup/setup.js';
import { mappingOf } from '../../../core/setup/workflow.js';
import { quote } from '../../../core/text.js';
import { OTHER_TOKEN, unchecked, type Verdict } from './verdict.js';

/** What the tick job asks for. */
export const PERMISSIONS = {
  actions: 'write',
  checks: 'read',
  contents: 'write',
  discussions: 'write',
  issues: 'write',
  'pull-requests': 'write',
  statuses: 'write',
} as const;

const ALLOW_PULLS = `${OTHER_TOKEN}, or turn on "Allow GitHub Actions to create and approve pull requests" under Settings, Actions, General.`;

export function* checkPermissions(setup: Setup): Generator<Verdict> {
  const { caller, discussionsOn, actionsMayOpenPulls } = setup;
  const actor = actorOf(setup);
  if (discussionsOn === false)
    yield {
      kind: 'discussions-off',
      message: 'Discussions are off, so there is no dashboard.',
      fix: 'Have an admin run `plate init`, or turn them on under Settings, General, Features.',
    };
  if (!caller) return;
  const { workflow, job } = caller;
  const granted = job.fields.permissions ?? workflow.permissions;
  const lacking = Object.entries(PERMISSIONS).filter(
    ([scope, level]) => granted !== 'write-all' && !['write', level].includes(String(mappingOf(granted)[scope])),
  );
  // GitHub refuses to start a called workflow that asks for more than its caller has, whichever token it then uses.
  if (lacking.length > 0 && (job.fields.uses || (actor !== 'app' && actor !== 'person')))
    yield {
      kind: 'permissions',
      message: `The job ${quote(job.id)} in ${quote(workflow.path)} does not grant all that the engine needs.`,
      fix: `Add ${lacking.map(([scope, level]) => `\`${scope}: ${level}\``).join(', ')} to its \`permissions\`.`,
    };
  if (actor === 'app' || actor === 'person' || actionsMayOpenPulls) return;
  yield actor && actionsMayOpenPulls === false
    ? { kind: 'pulls-forbidden', message: 'GITHUB_TOKEN may not open pull requests here.', fix: ALLOW_PULLS }
    : unchecked('pulls-forbidden', 'whether the workflow may open pull requests, which takes an admin', ALLOW_PULLS);
}
