import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { runProcess } from '../../src/worker/process.js';
import { byPrompt, steps } from '../model/server.js';
import { workbench } from './workbench.js';

const PATCH = '*** Begin Patch\n*** Add File: made.txt\n+made\n*** End Patch\n';
const write = (name, pathKey, textKey) => (dir) => ({
  name,
  input: { [pathKey]: `${dir}/made.txt`, [textKey]: 'made\n' },
});

/** `overhead` is about half the bytes of the CLI's default first request; `edit` calls the CLI's own editing tool. */
const AGENTS = [
  { agent: 'claude', protocol: 'anthropic', overhead: 23_000, edit: write('Write', 'file_path', 'content') },
  {
    agent: 'codex',
    protocol: 'responses',
    overhead: 22_000,
    edit: () => ({ name: 'exec', input: `text(await tools.apply_patch(${JSON.stringify(PATCH)}));` }),
  },
  { agent: 'gemini', protocol: 'gemini', overhead: 23_000, edit: write('write_file', 'file_path', 'content') },
  { agent: 'copilot', protocol: 'responses', overhead: 26_400, edit: () => ({ name: 'apply_patch', input: PATCH }) },
  {
    agent: 'copilot',
    model: 'gpt-4.1',
    protocol: 'chat',
    overhead: 26_400,
    edit: write('create', 'path', 'file_text'),
  },
];

describe.each(AGENTS)('$agent over $protocol', ({ protocol, overhead, edit, ...settings }) => {
  test('edits, runs commands and resumes, at the count that the provider made', async () => {
    const bench = await workbench(
      settings,
      byPrompt({
        'Second job': steps({ run: 'echo two >> notes.txt' }, { say: 'Second done.' }),
        'First job': (turn) =>
          steps(
            { call: edit(bench.checkout) },
            { run: 'echo one > notes.txt && git add -A && git status --short', tokens: { cacheRead: 995 } },
            { say: 'First done.\n\n```json\n{}\n```' },
          )(turn),
      }),
    );
    const { model, meter } = bench;
    const first = await bench.pass('First job.');
    expect(first).toMatchObject({ failure: null, message: 'First done.\n\n```json\n{}\n```' });
    expect(model.turns.at(-1).results[1]).toMatch(/A +made.txt/);
    const second = await bench.pass('Second job.', { resume: first.session });

    expect(second).toMatchObject({ failure: null, message: 'Second done.', session: first.session });
    expect([bench.read('made.txt'), bench.read('notes.txt')]).toEqual(['made\n', 'one\ntwo\n']);
    expect(model.turns.at(-1).text).toContain('First done.');
    expect(model.turns.map((turn) => turn.protocol)).toEqual(Array(5).fill(protocol));
    expect(JSON.stringify(model.turns[0].body).length).toBeLessThan(overhead);
    expect(meter.stopped()).toBeNull();
    expect(await meter.close()).toMatchObject({ tokens: model.tokens(), assumed: 0, overrun: 0, unpriced: [] });
  });

  test('passes on a brief of 80 KB as it is, and its shell sees no real key', async () => {
    const brief = `# Brief\nAsk @octocat about $HOME and \`ls\`.\n${'A line of the brief, née “long”.\n'.repeat(2200)}End.`;
    const { pass, model } = await workbench(settings, steps({ run: 'env' }, { say: 'Read.' }));
    expect(await pass(brief)).toMatchObject({ failure: null, message: 'Read.' });
    expect(model.turns[0].prompt.includes(brief)).toBe(true);
    expect(model.turns[1].results[0]).toContain('HOME=');
    expect(model.turns[1].text).not.toContain(model.key);
  });

  test('stops at the hold, with its edits kept and little of the hold stranded', async () => {
    const forever = (turn) => ({ run: `echo ${turn.results.length} >> log.txt` });
    const { pass, read, model, meter } = await workbench(settings, forever, { tokens: 50_000 });
    expect(await pass('Never stop.')).toMatchObject({ failure: expect.stringContaining('hold'), session: null });
    expect(meter.stopped()?.kind).toBe('exhausted');
    expect(read('log.txt')).toMatch(/^0\n1\n2\n/);
    expect(model.tokens()).toBeLessThanOrEqual(50_000);
    expect(model.tokens()).toBeGreaterThan(36_000);
    expect((await meter.close()).tokens).toBe(model.tokens());
  });

  test('gives up on a bad key', async () => {
    const { pass, meter } = await workbench(settings, steps({ say: 'Hello.' }), { meterKey: 'sk-revoked-long-ago' });
    const result = await pass('Anything.');
    expect(result.failure).toContain('rejected the model key');
    expect(result.transcript).not.toContain('sk-revoked-long-ago');
    expect([meter.stopped()?.kind, meter.usage().tokens]).toEqual(['bad-key', 0]);
  });

  test('resumes when the start of its output has been lost', async () => {
    const { pass, model } = await workbench(settings, steps({ say: 'Remember me.' }));
    const first = await pass('First.', { run: losingFirstLine });
    expect(await pass('Second.', { resume: first.session })).toMatchObject({ failure: null });
    expect(model.turns.at(-1).text).toContain('Remember me.');
  });
});

async function losingFirstLine(command) {
  const exit = await runProcess(command);
  return { ...exit, stdout: exit.stdout.slice(10) };
}

test('Claude Code signs its own requests with a subscription token that it never sees', async () => {
  const key = 'sk-ant-oat01-not-a-real-token';
  const { pass, model } = await workbench({ agent: 'claude' }, steps({ run: 'env' }, { say: 'Hello.' }), { key });
  expect(await pass('Greet.')).toMatchObject({ failure: null, message: 'Hello.' });
  expect(model.turns[0].headers).toMatchObject({
    authorization: `Bearer ${key}`,
    'anthropic-beta': expect.stringContaining('oauth-'),
  });
  expect(model.turns[1].text).not.toContain(key);
});

test('Claude Code reads an image, and goes on without a PDF', async () => {
  const read = (name) => ({ call: { name: 'Read', input: { file_path: `${bench.checkout}/${name}` } } });
  const bench = await workbench({ agent: 'claude' }, (turn) =>
    steps(read('a.png'), read('a.pdf'), { say: 'Seen.' })(turn),
  );
  const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
  writeFileSync(`${bench.checkout}/a.png`, pixel, 'base64');
  writeFileSync(`${bench.checkout}/a.pdf`, '%PDF-1.4\n%%EOF\n');
  expect(await bench.pass('Look.')).toMatchObject({ failure: null, message: 'Seen.' });
  expect(JSON.stringify(bench.model.turns[1].body)).toContain('"type":"image"');
});
