import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { TOOLS } from '../agents/workbench.js';
import { npmRegistry } from '../confinement/rig/registries.js';
import { EPIC, STOCK } from '../demo/epic.js';
import { pullsFor } from '../demo/outcome.js';
import { startModel, steps } from '../model/server.js';
import { install, LOOK_OUT, writing } from '../worker/confined.js';
import { TEMPLATE, textOf } from '../workflows/files.js';
import { setStage } from './stage.js';

const TRACE = STOCK.traces[0]!;
const TOKEN = 'canary-registry-token';

const WORK = {
  'src/stock.js': `import { execFileSync } from 'node:child_process';
import minus from 'minus';

export const left = (had, sold) => Number(execFileSync('psql', [process.env.DATABASE_URL, '-Atc', \`select \${minus(had, sold)}\`]));
`,
  'test/stock.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { left } from '../src/stock.js';

test('${TRACE.scenario}', () => assert.equal(left(5, 2), 3));
`,
};

/** What a user would write: it signs in to their registry, and starts Debian's PostgreSQL with an ordinary role. */
const setupAction = (data: string, port: number) => `
inputs:
  secrets: { description: An .npmrc }
runs:
  using: composite
  steps:
    - shell: bash
      env: { NPMRC: '\${{ fromJSON(inputs.secrets).npmrc }}' }
      run: |
        test -f src/catalog.js && test ! -e src/stock.js
        printf %s "$NPMRC" > ~/.npmrc
        bin=$(ls -d /usr/lib/postgresql/*/bin | tail -1)
        owner=(); [[ $EUID == 0 ]] && owner=(runuser -u postgres --)
        cd ${data}
        "\${owner[@]}" $bin/initdb -D db -U admin -A trust --no-sync > /dev/null
        "\${owner[@]}" $bin/pg_ctl -D db -l log -o '-p ${port} -h 127.0.0.1 -k ${data}' start
        psql -h 127.0.0.1 -p ${port} -U admin postgres -c 'create role shop login' -c 'create database shop owner shop'
        echo DATABASE_URL=postgres://shop@127.0.0.1:${port}/shop >> "$GITHUB_ENV"
`;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function databaseFolder() {
  const data = mkdtempSync(join(tmpdir(), 'plate-postgres-'));
  chmodSync(data, 0o777);
  onTestFinished(() => {
    const pid = join(data, 'db/postmaster.pid');
    if (existsSync(pid)) execFileSync('sh', ['-c', 'kill -QUIT "$(head -1 "$0")" || true', pid]);
    rmSync(data, { recursive: true, force: true, maxRetries: 10 });
  });
  return data;
}

it("builds with Claude Code, confined, on a project that needs the setup action's database and private registry", async () => {
  await install('claude');
  const registry = await npmRegistry({ minus: 'module.exports = (a, b) => `${a} - ${b}`;' }, { token: TOKEN });
  const run = `npm install minus && ${writing(WORK)} && npm test; env; cat ~/.npmrc; ${LOOK_OUT}`;
  const model = await startModel(steps({ run }, { say: 'Done.' }));
  onTestFinished(model.close);
  const [data, port] = [databaseFolder(), await freePort()];
  const { github, runner } = await setStage({
    features: [{ ...STOCK, traces: [TRACE] }],
    workflow: textOf(TEMPLATE)
      .replace('    with:\n', '$&      setup-action: true\n')
      .replace('    secrets:\n', '$&      setup-secrets: ${{ secrets.SETUP }}\n'),
    files: { '.github/actions/plate-setup/action.yml': setupAction(data, port) },
    engine: {
      agent: 'claude',
      provider_url: model.url,
      confine: true,
      setup: 'npm install',
      ports: [port],
      env: ['DATABASE_URL'],
      checks: [],
      // The jobs share one machine here, so only one of them can start the database.
      review_spec: false,
    },
    configure: () => ({
      secrets: { PLATE_MODEL_KEY: model.key, SETUP: JSON.stringify({ npmrc: registry.npmrc }) },
      env: { PLATE_TOOLS: TOOLS },
    }),
  });

  github.writer.comment(EPIC, '/plate go');
  await runner.settle();

  const [pull] = pullsFor(github, TRACE.number);
  expect(pull?.body).toContain(`in \`test/stock.test.js\` | passed | fails |`);
  expect(pull?.body).toContain(`| build | 1 | ${model.tokens().toLocaleString('en-US')} tokens |`);
  expect(pull?.merged_at).toBeTruthy();
  expect(JSON.parse(github.writer.file('package.json', pull?.head.sha) ?? '').dependencies).toEqual({
    minus: '^1.0.0',
  });
  expect(registry.requests.map(({ headers }) => headers.authorization)).toContain(`Bearer ${TOKEN}`);
  const seen = model.turns.at(-1)!.text;
  expect(seen).toContain('sees 0 of our files');
  for (const secret of [TOKEN, model.key]) expect(seen + runner.transcript.join() + pull?.body).not.toContain(secret);
});
