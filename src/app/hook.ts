import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readMessage } from '../core/passes/message.js';
import { afterPass, startTally, type Tally } from '../core/passes/passes.js';
import { lastMessageIn, readStopEvent } from '../core/passes/stop-event.js';
import { digest } from '../core/text.js';
import { DAY } from '../core/time.js';
import { findClone, recordClone } from '../git/clone.js';
import { inScratch } from '../git/scratch.js';
import { continuationBrief } from '../report/passes.js';

/** What Codex and Claude Code take from a Stop hook. Nothing lets the agent stop. */
export type HookAnswer = { decision: 'block'; reason: string } | Record<string, never>;

const KEPT = 7 * DAY;

async function prune(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const file = join(folder, name);
    if (Date.now() - (await stat(file)).mtimeMs > KEPT) await rm(file, { force: true });
  }
}

async function treeAt(cwd: string): Promise<string> {
  const clone = await findClone(cwd);
  return inScratch(async (scratch) => (await recordClone(clone, scratch)).capture());
}

async function decide(input: string, folder: string, most: number): Promise<HookAnswer> {
  const event = readStopEvent(input);
  if (!event) return {};
  const text = event.message ?? (event.transcript ? lastMessageIn(await readFile(event.transcript, 'utf8')) : '');
  const message = readMessage(text);
  if (!message.marker) return {};

  await mkdir(folder, { recursive: true, mode: 0o700 });
  await prune(folder).catch(() => undefined);
  const file = join(folder, `${digest(event.turn)}.json`);
  const saved = event.first ? undefined : await readFile(file, 'utf8').catch(() => undefined);
  const tally = saved === undefined ? startTally() : (JSON.parse(saved) as Tally);
  // Outside a clone there is no tree to judge progress by, and the limit alone bounds the passes.
  const tree = await treeAt(event.cwd ?? '').catch(() => String(tally.granted));
  const ruling = afterPass(tally, message, { tree }, most);
  await writeFile(file, JSON.stringify('end' in ruling ? { ...tally, last: true } : ruling.tally));
  return 'end' in ruling ? {} : { decision: 'block', reason: continuationBrief(ruling.next) };
}

/** Answers a Stop event, with each turn's tally kept in `folder`. Whatever goes wrong, the agent may stop. */
export function answerStop(input: string, folder: string, most: number): Promise<HookAnswer> {
  return decide(input, folder, most).catch(() => ({}));
}
