import { namesIn } from '../../../core/setup/caller.js';
import { isGiven, type Setup } from '../../../core/setup/setup.js';
import { quote } from '../../../core/text.js';
import { unchecked, type Verdict } from './verdict.js';

export function* checkKeys(setup: Setup): Generator<Verdict> {
  const { caller, config } = setup;
  if (!caller) return;
  const file = quote(caller.workflow.path);
  const [id, key] = [isGiven(setup, 'app-id'), isGiven(setup, 'app-key')];
  if (id !== undefined && key !== undefined && id !== key)
    yield {
      kind: 'half-an-app',
      message: `${file} has a GitHub App's ${id ? 'id but not its key' : 'key but not its id'}, so every run fails.`,
      fix: 'Store both the variable `PLATE_APP_ID` and the secret `PLATE_APP_KEY`, or neither.',
    };
  // A command, or a provider of the user's own, may need no key.
  const { agent, provider_url: ownProvider } = config.engine;
  const given = isGiven(setup, 'model-key');
  if (typeof agent !== 'string' || ownProvider || given || !caller.buildsEpics) return;
  const [name] = namesIn(caller.given['model-key'], 'secrets');
  if (!name) {
    yield {
      kind: 'missing-key',
      message: `${file} passes no \`model-key\`${caller.inherits ? ', and `secrets: inherit` cannot supply it' : ''}.`,
      fix: 'Pass `model-key: ${{ secrets.PLATE_MODEL_KEY }}`, as the template does.',
    };
    return;
  }
  const fix = `Run \`gh secret set ${name}\` with an API key for \`${agent}\`.`;
  yield given === false
    ? { kind: 'missing-key', message: `The secret \`${name}\` does not exist.`, fix }
    : unchecked('missing-key', `whether the secret \`${name}\` exists`, fix);
}
