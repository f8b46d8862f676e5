import { expect, it } from 'vitest';
import { plant, workbench } from '../agents/workbench.js';
import { commandLine } from '../hosts/programs.js';

it.each([
  ['claude', '.claude/settings.json'],
  ['codex', '.codex/hooks.json'],
])("bounds the passes of someone's own %s, as its Stop hook", async (agent, settings) => {
  const always = () => ({ say: 'More to do.\n<!-- high-agency:continue max=2 -->' });
  const { checkout, model, pass } = await workbench({ agent, trustRepository: true }, always);
  const command = [...commandLine('cli'), 'hook', 'stop'].map((word) => `'${word}'`).join(' ');
  plant(checkout, { [settings]: { hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } } });
  expect((await pass('Keep going.')).failure).toBeNull();
  expect(model.turns.map(({ prompt }) => /(Final b|B)ounded-autonomy continuation \S+/.exec(prompt)?.[0])).toEqual([
    undefined,
    'Bounded-autonomy continuation 1/2',
    'Final bounded-autonomy continuation 2/2',
  ]);
});
