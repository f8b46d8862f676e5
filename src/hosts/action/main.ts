import { setFailed, setSecret } from '@actions/core';
import { addressOf, askAhead, signIn } from '../../app/access.js';
import { explain } from '../../core/failure.js';
import { type ActionInputs, readInputs } from './inputs.js';

const BEGIN_WITH_A_TICK: readonly ActionInputs['command'][] = ['tick', 'cycle', 'hold', 'status'];

try {
  const inputs = readInputs();
  const { command, token, app, modelKey } = inputs;
  if (modelKey) setSecret(modelKey);
  const github = signIn(addressOf(process.env), app ? { ...app, minted: setSecret } : token);
  if (BEGIN_WITH_A_TICK.includes(command)) await askAhead(github);
  const { runCommand } = await import('./commands.js');
  await runCommand(inputs, github);
} catch (error) {
  setFailed(explain(error));
}
