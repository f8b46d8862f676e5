import { mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { marked } from 'marked';
import { expect, it, onTestFailed, onTestFinished } from 'vitest';
import { scratch, TOOLS } from '../agents/workbench.js';
import { runProgram } from '../demo/programs.js';
import { answerWith, wishList } from '../fixtures/outlines.js';
import { LocalGitHub } from '../github/index.js';
import { byPrompt, startModel, steps } from '../model/server.js';
import { install, LOOK_OUT, writing } from '../worker/confined.js';
import { ROOT, textOf } from '../workflows/files.js';
import { copyRelease } from './act.js';
import { standInForGh } from './gh.js';
import { Runner } from './runner.js';

const WORK = {
  Makefile: '.PHONY: test\ntest:\n\tnode --test\n',
  'src/share.mjs': "export const share = (list) => list.join(', ');\n",
  'test/share.test.mjs': `import assert from 'node:assert';
import test from 'node:test';
import { share } from '../src/share.mjs';

test('A friend sees the list', () => assert.equal(share(['tea', 'jam']), 'tea, jam'));
`,
};

/** The shell blocks under "Get started", with two changes: where the package comes from, and where the model is. */
function readmeCommands(tarball: string, modelUrl: string): string {
  const section = /^## Get started$([^]*?)^## /m.exec(textOf('README.md'))?.[1] ?? '';
  const script = marked
    .lexer(section)
    .flatMap((token) => (token.type === 'code' ? token.text : []))
    .join('\n');
  const [source, init] = [/github:plate\/autonomy#v1/, /^plate init\b.*$/m];
  for (const line of [source, init]) expect(script).toMatch(line);
  const provider = `sed -i 's|"agent": "claude"|&, "provider_url": "${modelUrl}"|' .plate; grep -q provider_url .plate`;
  return script.replace(source, tarball).replace(init, (line) => `${line}\n${provider}`);
}

it("takes an empty repository to merged code by the README's commands, with Claude Code", async () => {
  await install('claude');
  const outline = wishList();
  const model = await startModel(
    byPrompt({
      '# Drafting an Epic': steps({
        say: answerWith({ ...outline, features: [{ ...outline.features[1], after: [] }] }),
      }),
      '# Reviewing a spec': steps({ say: 'It is sound.' }),
      '# Building a Trace': steps(
        { run: `mkdir src test && ${writing(WORK)} && make test; ${LOOK_OUT}` },
        { say: 'Done.' },
      ),
    }),
  );
  const home = scratch();
  // As GitHub makes a new repository.
  const github = await LocalGitHub.start({ files: null, discussions: false, actionsMayOpenPulls: false });
  const known: Record<string, string> = { PLATE_MODEL_KEY: model.key, PLATE_TOKEN: github.tokens.admin };
  const secrets: Record<string, string> = {};
  const release = copyRelease(join(home, 'release'));
  const runner = new Runner(github, { folder: home, release, secrets, env: { PLATE_TOOLS: TOOLS } });
  onTestFailed(() => console.error(runner.transcript.join('\n')));
  onTestFinished(async () => {
    await runner.stop();
    model.close();
    await github.stop();
  });

  const [bin, cwd] = [join(home, 'bin'), join(home, 'shop')];
  for (const folder of [bin, cwd]) mkdirSync(folder);
  const pullsAfter: number[] = [];
  await standInForGh(github, bin, {
    enters: (name) => void (secrets[name] = known[name]!),
    async afterCommenting() {
      await runner.settle();
      pullsAfter.push(github.admin.pulls().length);
    },
  });
  const env = {
    ...github.environment(github.tokens.admin),
    HOME: home,
    PATH: [bin, process.env.PATH].join(delimiter),
    npm_config_prefix: home,
    npm_config_offline: 'true',
  };
  const shell = async (script: string) => {
    const { ok, output } = await runProgram('bash', ['-ec', script], { cwd, env });
    expect(ok, output).toBe(true);
    return output;
  };
  await shell(`git config --global user.name Ada; git config --global user.email ada@example.com
    git clone -q ${github.remoteUrl(github.tokens.admin)} .`);
  const tarball = join(home, await shell(`npm pack --silent --pack-destination .. '${ROOT}'`));

  const printed = await shell(readmeCommands(tarball, model.url));

  expect(printed).toMatch(/5,000,000 tokens and \$20.00 a day[^]*Found nothing that would stall/);
  expect(runner.transcript.join()).not.toContain('has no plan');
  expect(pullsAfter[0]).toBe(0);
  expect(github.admin.files()).toMatchObject(WORK);
  expect(github.admin.issue(1)).toMatchObject({ state: 'closed', state_reason: 'completed' });
  expect(model.turns[0]?.prompt).toContain('Let shoppers keep a wish list');
  expect(model.turns.at(-1)?.text).toContain('sees 0 of our files');
  for (const secret of Object.values(known)) expect(runner.transcript.join()).not.toContain(secret);
});
