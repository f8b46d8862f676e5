import { parseArgs } from 'node:util';
import { localKit } from '../../src/app/kit.js';
import { parseConfig } from '../../src/core/config/config.js';
import { explain } from '../../src/core/failure.js';
import { requireBubblewrap } from '../../src/worker/confinement/index.js';
import { hire, keyFor } from '../../src/worker/kit.js';
import { PRICING, STOCK } from './epic.js';

const USAGE =
  'npm run demo -- [--agent claude|codex|gemini|copilot [--model NAME] [--provider-url URL] [--unconfined]]';

const SCRIPTED = {
  features: [PRICING, STOCK],
  engine: {},
  env: {},
  intro:
    'The agent is scripted: it writes prepared code and calls no model. It opts out of confinement, which needs bubblewrap.',
};

async function choose() {
  const text = { type: 'string' } as const;
  const options = { agent: text, model: text, 'provider-url': text, unconfined: { type: 'boolean' } } as const;
  const { agent, model, 'provider-url': provider_url, unconfined } = parseArgs({ options }).values;
  if (!agent) return SCRIPTED;
  const engine = { agent, model, provider_url, confine: !unconfined };
  const settings = parseConfig(JSON.stringify({ version: '1.2', engine })).engine;
  const kit = localKit(process.env);
  if (engine.confine) await requireBubblewrap();
  console.log(`Making sure that ${agent} is installed in ${kit.tools}`);
  await hire(kit, settings);
  const network = Object.entries(process.env).filter(([name]) =>
    /^((https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i.test(name),
  );
  return {
    // Someone is paying, so it is the smaller Feature.
    features: [STOCK],
    engine,
    env: { ...Object.fromEntries(network), PLATE_MODEL_KEY: keyFor(kit, settings), PLATE_TOOLS: kit.tools },
    intro: `The agent is ${agent}, ${unconfined ? 'unconfined' : 'confined'}, with your key. The meter keeps it within $10.`,
  };
}

/** The agent that the command line asks for. What it needs is checked before anything starts. */
export const chosen = await choose().catch((error) => {
  console.error(`${explain(error)}\nUsage: ${USAGE}`);
  process.exit(2);
});
