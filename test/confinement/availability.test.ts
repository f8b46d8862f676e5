import { expect, test } from 'vitest';
import type { System } from '../../src/worker/confinement/availability.js';
import { installConfinement, openConfinement, requireBubblewrap } from '../../src/worker/confinement/index.js';
import { folderWith, write } from './rig/folders.js';

/** A runner on which nothing really runs: apt adds a `bwrap`, which works unless AppArmor or the kernel objects. */
function runner(
  programs: string[],
  { staleLists = false, namespaces = true, ...facts } = {} as Record<string, unknown>,
) {
  const PATH = folderWith(Object.fromEntries(programs.map((name) => [name, ''])));
  const steps: string[] = [];
  let profile = '';
  const system: System = {
    ...{ machine: { PATH }, platform: 'linux', root: false, appArmorRestricts: false, ...facts },
    async run({ argv, input }) {
      const step = argv.find((word) => /^(install|update|apparmor_parser)$/.test(word));
      if (step) steps.push(argv[0] === 'sudo' ? `sudo ${step}` : step);
      if (step === 'update') staleLists = false;
      if (step === 'install' && !staleLists) write(PATH, { bwrap: '' });
      if (step === 'apparmor_parser') profile = input ?? '';
      const allowed = namespaces && (!system.appArmorRestricts || profile.includes(`${PATH}/bwrap`));
      return { code: (step ? !staleLists : allowed) ? 0 : 1, stdout: '', output: 'bwrap: not permitted\n' };
    },
  };
  return { system, steps };
}

test.each([
  [['bwrap', 'sudo', 'apt-get'], {}, []],
  [['sudo', 'apt-get'], {}, ['sudo install']],
  [['apt-get'], { root: true, staleLists: true }, ['install', 'update', 'install']],
  [['sudo', 'apt-get'], { appArmorRestricts: true }, ['sudo install', 'sudo apparmor_parser']],
])('with %j and %j, installing takes %j', async (programs, facts, expected) => {
  const { system, steps } = runner(programs, facts);
  await installConfinement(system);
  expect(steps).toEqual(expected);
});

test.each([
  [['sudo'], { platform: 'darwin' }, 'Use a Linux machine'],
  [['apt-get'], {}, 'apt-get install bubblewrap'],
  [['bwrap'], { appArmorRestricts: true }, 'apparmor_parser'],
  [['bwrap', 'sudo'], { namespaces: false }, 'Allow user namespaces'],
])('with %j and %j, the failure says "%s" and names the opt-out', async (programs, facts, fix) => {
  const { system, steps } = runner(programs, facts);
  const failure = { kind: 'unavailable', fix: expect.stringMatching(`${fix}.*\`engine.confine: false\``) };
  await expect(installConfinement(system)).rejects.toMatchObject(failure);
  await expect(requireBubblewrap(system)).rejects.toMatchObject(failure);
  expect(steps).toEqual([]);
});

test('without bubblewrap, opening refuses; it does not fall back to plain processes', async () => {
  await expect(openConfinement({ machine: { PATH: folderWith() } })).rejects.toMatchObject({ kind: 'unavailable' });
});
