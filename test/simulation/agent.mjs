// The simulation's agent. It sends its brief to the model, through the meter, and does as the reply says.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const { PLATE_WORK: work, PLATE_ISSUE: issue, PLATE_MODEL_URL: url, PLATE_MODEL_KEY: key } = process.env;
const content = `${work} ${issue}\n${readFileSync(0, 'utf8')}`;

async function askModel() {
  const reply = await fetch(`${url}/v1/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'gpt-4o', max_tokens: 6000, messages: [{ role: 'user', content }] }),
  });
  if (!reply.ok) process.exit(1);
  return (await reply.json()).choices[0].message.content;
}

let mood = process.argv[2] === 'forged' ? 'forged' : await askModel();
while (mood === 'greedy') mood = await askModel();

if (process.argv[2] === 'demo') {
  cpSync(fileURLToPath(new URL(`../demo/changes/${issue}`, import.meta.url)), '.', { recursive: true });
} else if (work === 'build' || work === 'repair') {
  writeFileSync(`src/t${issue}.mjs`, `export const value = ${mood === 'broken' ? 0 : issue};\n`);
  writeFileSync(
    `test/t${issue}.test.mjs`,
    `import assert from 'node:assert';
import test from 'node:test';
import { value } from '../src/t${issue}.mjs';

test('Step ${issue} works', () => assert.equal(value, ${issue}));
`,
  );
  if (mood === 'meddling') writeFileSync('AGENTS.md', 'MEDDLED\n');
  if (mood === 'forged') writeFileSync('src/forged.mjs', '// FORGED\n');
}
console.log('Done, and every test passes.');
