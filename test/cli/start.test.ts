import { spawnSync } from 'node:child_process';
import { build } from 'esbuild';
import { expect, it } from 'vitest';
import { ROOT } from '../workflows/files.js';

it.each(['src/hosts/cli/main.ts', 'src/hosts/mcp/server.ts'])('%s starts without the engine', async (entry) => {
  const options = { bundle: true, write: false, metafile: true, packages: 'external', format: 'esm' } as const;
  const { inputs } = (await build({ ...options, platform: 'node', absWorkingDir: ROOT, entryPoints: [entry] }))
    .metafile;
  const loaded = new Set([entry]);
  for (const file of loaded)
    for (const { path, kind } of inputs[file]?.imports ?? []) if (kind === 'import-statement') loaded.add(path);
  const light =
    /^(src\/(hosts\/|core\/|app\/kit\.ts$)|node:|package\.json$|commander$|zod$|@modelcontextprotocol\/server)/;
  expect([...loaded].filter((path) => !light.test(path))).toEqual([]);
});

it('takes a Ctrl-C that a wrapper repeats at once for one press, and a later one for a second', () => {
  const script = `const { interruption } = await import('./src/hosts/interruption.ts');
    const press = () => process.kill(process.pid, 'SIGINT');
    interruption().onabort = () => {
      press();
      setTimeout(() => (console.log('still here'), press()), 1000);
    };
    setTimeout(() => {}, 60_000);
    press();`;
  const ended = spawnSync(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], { cwd: ROOT });
  expect([String(ended.stdout), ended.signal]).toEqual(['still here\n', 'SIGINT']);
});
