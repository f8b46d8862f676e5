// The simulation's agent. It sends its brief to the model, through the meter, and does as the reply says.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

async function askModel({ PLATE_MODEL_URL: url, PLATE_MODEL_KEY: key }, content) {
  const reply = await fetch(`${url}/v1/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'gpt-4o', max_tokens: 6000, messages: [{ role: 'user', content }] }),
  });
  return reply.ok ? (await reply.json()).choices[0].message.content : undefined;
}

const testOf = (issue) => `import assert from 'node:assert';
import test from 'node:test';
import { value } from '../src/t${issue}.mjs';

test('Step ${issue} works', () => assert.equal(value, ${issue}));
`;

export async function act({ mode, cwd, env, brief }) {
  const { PLATE_WORK: work, PLATE_ISSUE: issue } = env;
  const write = (path, content) => writeFileSync(join(cwd, path), content);
  let mood = mode === 'forged' ? mode : 'greedy';
  while (mood === 'greedy') mood = await askModel(env, `${work} ${issue}\n${brief}`);
  if (!mood) return { code: 1, stdout: '' };

  const builds = work === 'build' || work === 'repair';
  if (builds && mode === 'demo') {
    cpSync(fileURLToPath(new URL(`../demo/changes/${issue}`, import.meta.url)), cwd, { recursive: true });
  } else if (builds) {
    write(`src/t${issue}.mjs`, `export const value = ${mood === 'broken' ? 0 : issue};\n`);
    write(`test/t${issue}.test.mjs`, testOf(issue));
    if (mood === 'meddling') write('AGENTS.md', 'MEDDLED\n');
    if (mood === 'forged') write('src/forged.mjs', '// FORGED\n');
  }
  return {
    code: 0,
    stdout: `Done, and every test passes.${mood === 'revealing' ? '\nRevealed: Prices come in cents.' : ''}`,
  };
}
