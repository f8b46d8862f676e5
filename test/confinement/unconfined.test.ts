import { expect, test } from 'vitest';
import { confine, machineWith } from './rig/machine.js';

test("the opt-out clears the environment, but keeps the toolchain, the user's registry and `engine.env`", async () => {
  const files = { '.npmrc': 'registry=https://own.test/\nupdate-notifier=false', '.rustup/settings.toml': '' };
  const machine = await machineWith(files, { PATH: process.env.PATH ?? '', GITHUB_TOKEN: 'CANARY', DATABASE: 'shop' });
  const { sh, home } = await confine({ confine: false, env: ['DATABASE', 'UNSET'], machine });
  const { output } = await sh('env; npm config get registry');
  expect(output.split('\n')).toEqual(
    expect.arrayContaining([
      `HOME=${home}`,
      `RUSTUP_HOME=${machine.HOME}/.rustup`,
      'DATABASE=shop',
      'https://own.test/',
    ]),
  );
  expect(output).not.toMatch(/CANARY|UNSET/);
});
