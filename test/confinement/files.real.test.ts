import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith, printing, write } from './rig/folders.js';
import { confine, machineWith, SYSTEM_PATH } from './rig/machine.js';

test('a command writes in its folders and nowhere else', async () => {
  const [outside, shown] = [folderWith({ file: 'before' }), folderWith({ file: 'before' })];
  const { sh, checkout, home } = await confine({ readable: [shown] });
  const { stdout } = await sh(`
    echo a > made; echo b > ~/made; cat ${shown}/file; ln -s ${outside}/file link
    for path in ${outside}/file ${shown}/file link; do echo after > $path || true; done
    for path in / /usr/bin /etc /proc/sys/kernel/core_pattern; do test ! -w $path || echo $path; done
    echo c > ${outside}.scratch`);
  expect(stdout).toBe('before');
  expect([checkout, home].map((folder) => readFileSync(join(folder, 'made'), 'utf8'))).toEqual(['a\n', 'b\n']);
  expect([outside, shown].map((folder) => readFileSync(join(folder, 'file'), 'utf8'))).toEqual(['before', 'before']);
  expect(existsSync(`${outside}.scratch`)).toBe(false);
});

test('toolchains in the home folder work, and the credentials beside them are not there', async () => {
  const secrets = [
    ...['.ssh/id_ed25519', '.cargo/credentials.toml', '.local/share/keyrings/login', 'bin/.env', 'lib/notes'],
    ...['.nvm/versions/node/v1/etc/npmrc', '.pyenv/versions/3/pip.conf', 'conda/.condarc', 'conda/conda-meta/state'],
    ...['clone/.git/config', 'work/_temp/bin/token', '.nvm/versions/node/v1/lib/global-npmrc'],
  ];
  const machine = await machineWith({
    ...Object.fromEntries(secrets.map((path) => [path, '# CANARY'])),
    '.cargo/bin/rusty': '#!/bin/sh\ncat "$RUSTUP_HOME/toolchains/stable/name"',
    '.rustup/toolchains/stable/name': 'rustup\n',
    '.nvm/versions/node/v1/bin/nodey': '#!/bin/sh\ncat "${0%/*}/../lib/name"',
    '.nvm/versions/node/v1/lib/name': 'nvm\n',
    '.pyenv/shims/snake': '#!/bin/sh\nexec "$PYENV_ROOT/versions/$(cat "$PYENV_ROOT/version")/bin/snake"',
    '.pyenv/version': '3',
    '.pyenv/versions/3/bin/snake': printing('pyenv'),
    '.local/share/pipx/venvs/tool/bin/piped': printing('pipx'),
    'conda/bin/condo': printing('conda'),
    'bin/mine': printing('bin'),
    loose: printing('home'),
    'clone/bin/own': printing('CANARY'),
  });
  const at = (path: string) => join(machine.HOME, path);
  mkdirSync(at('.local/bin'));
  symlinkSync('../share/pipx/venvs/tool/bin/piped', at('.local/bin/piped'));
  symlinkSync(at('clone/bin/own'), at('bin/linked'));
  symlinkSync('versions/node/v1', at('.nvm/current'));
  const path = ['.cargo/bin', '.nvm/current/bin', '.pyenv/shims', '.local/bin', 'conda/bin', 'bin', '.'];
  const { sh } = await confine({
    clone: at('clone'),
    machine: {
      ...machine,
      PATH: [...[...path, 'clone/bin', 'work/_temp/bin'].map(at), SYSTEM_PATH].join(':'),
      RUNNER_TEMP: at('work/_temp'),
      NPM_CONFIG_GLOBALCONFIG: at('.nvm/versions/node/v1/lib/global-npmrc'),
    },
  });
  expect((await sh('rusty; nodey; snake; piped; condo; mine; loose')).output).toBe(
    'rustup\nnvm\npyenv\npipx\nconda\nbin\nhome\n',
  );
  expect((await sh(`grep -rl -e CANARY -e pyenv ${machine.HOME}`)).stdout).toBe(
    `${at('.pyenv/versions/3/bin/snake')}\n`,
  );
});

test("the machine's accounts, sockets and privileges are absent", async () => {
  const socket = join(folderWith(), 'agent.sock');
  const agent = createServer().listen(socket);
  onTestFinished(() => void agent.close());
  const { sh } = await confine();
  const { output } = await sh(`
    for path in ${socket} /etc/shadow /etc/sudoers /etc/ssh /etc/ssl/private /var/run; do test ! -e $path || echo $path; done
    grep -E '^(CapEff|NoNewPrivs)' /proc/self/status`);
  expect(existsSync(socket)).toBe(true);
  expect(output).toBe('CapEff:\t0000000000000000\nNoNewPrivs:\t1\n');
});

test('a folder shown to one command is not shown to the next', async () => {
  const install = folderWith({ agent: printing('hello') });
  const { sh } = await confine();
  expect((await sh(`${install}/agent`, { readable: [install] })).stdout).toBe('hello\n');
  expect((await sh(`${install}/agent`)).code).toBe(127);
});

test('`engine.readable` takes part of the home folder, but not all of it or a missing path', async () => {
  const machine = await machineWith({ 'data/set': 'rows' });
  const { sh } = await confine({ machine, readable: ['~/data'] });
  expect((await sh(`cat ${machine.HOME}/data/set`)).stdout).toBe('rows');
  for (const readable of ['~', '/', '~/missing']) {
    await expect(confine({ machine, readable: [readable] })).rejects.toMatchObject({
      kind: 'input',
      fix: expect.stringContaining('engine.readable'),
    });
  }
});

test("a command's variables act on it alone, not on bubblewrap or the relay", async () => {
  const { sh, checkout } = await confine();
  write(checkout, { 'hook.cjs': 'console.log("hooked")' });
  const env = { NODE_OPTIONS: `--require ${checkout}/hook.cjs`, LD_PRELOAD: `${checkout}/missing.so` };
  const { stdout, output } = await sh('echo plain', { env });
  expect(stdout).toBe('plain\n');
  expect(output.match(/missing\.so/g)).toHaveLength(1);
});
