import { createHash } from 'node:crypto';
import { NO_SHA } from '../git/bare.js';
import type { Credential } from '../model/accounts.js';
import { judgePush, type Rejection } from '../model/push-rules.js';
import { settlePush, type RefUpdate } from '../model/pushes.js';
import type { Repository } from '../model/repository.js';
import { cgiEnvironment, readCgiReply } from './cgi.js';
import type { Reply, Request } from './messages.js';

/** A request to git-receive-pack, as gitprotocol-pack(5) lays it out. */
export interface Push {
  updates: RefUpdate[];
  capabilities: string[];
  pack: Buffer;
}

const FLUSH = '0000';
const EMPTY_PACK_HEADER = Buffer.from('PACK\0\0\0\x02\0\0\0\0', 'latin1');
const EMPTY_PACK = Buffer.concat([EMPTY_PACK_HEADER, createHash('sha1').update(EMPTY_PACK_HEADER).digest()]);

const packet = (text: string) => (Buffer.byteLength(text) + 4).toString(16).padStart(4, '0') + text;

function readPackets(data: Buffer): { lines: string[]; rest: Buffer } {
  const lines = [];
  let start = 0;
  for (let size; (size = parseInt(data.toString('latin1', start, start + 4), 16)) >= 4; start += size) {
    lines.push(data.toString('utf8', start + 4, start + size).trimEnd());
  }
  return { lines, rest: data.subarray(start + 4) };
}

export function readPush(body: Buffer): Push {
  const { lines, rest } = readPackets(body);
  const commands = lines.filter((line) => /^[0-9a-f]{40} [0-9a-f]{40} /.test(line));
  const updates = commands.map((line) => {
    const [before, after, ref = ''] = line.split(/[ \0]/).map((word) => (word === NO_SHA ? undefined : word));
    return { ref, before, after };
  });
  return { updates, capabilities: commands[0]?.split('\0')[1]?.split(' ') ?? [], pack: rest };
}

/**
 * Unpacks the objects, judges each ref by GitHub's rules, and has git move those that pass. It is synchronous so that
 * no other request can come between the judgement and the move.
 */
export function receivePush(
  repo: Repository,
  by: Credential,
  request: Request,
  { updates, capabilities, pack }: Push,
): Reply {
  const atomic = capabilities.includes('atomic');
  const hasObjects = pack.length > EMPTY_PACK.length;
  const unpacked = !hasObjects || repo.git.run(['unpack-objects', '-q', '--strict'], { input: pack }).status === 0;
  const rejections = new Map<RefUpdate, Rejection>();
  for (const update of updates) {
    const rejection = unpacked
      ? (checkCommand(repo, update) ?? judgePush(repo, by, update))
      : { reason: 'missing necessary objects' };
    if (rejection) rejections.set(update, rejection);
  }
  const allowed = atomic && rejections.size > 0 ? [] : updates.filter((update) => !rejections.has(update));
  const outcomes = allowed.length > 0 ? moveRefs(repo, request, allowed, atomic) : [];

  const moved = allowed.filter(({ ref }) => outcomes.includes(`ok ${ref}`));
  for (const { ref, after } of moved) repo.git.noteRef(ref, after);
  settlePush(repo, by, moved);

  const lines = updates.map((update) => {
    const outcome = outcomes.find((line) => line.split(' ')[1] === update.ref);
    return outcome ?? `ng ${update.ref} ${rejections.get(update)?.reason ?? 'atomic transaction failed'}`;
  });
  const report = ['unpack ok', ...lines].map((line) => packet(`${line}\n`)).concat(FLUSH);
  const notes = [...rejections.values()].flatMap(({ explanation }) =>
    explanation ? packet(`\x02error: ${explanation}\n`) : [],
  );
  const body = capabilities.includes('side-band-64k')
    ? [...notes, ...report.map((part) => packet(`\x01${part}`)), FLUSH]
    : report;
  return { status: 200, headers: { 'content-type': 'application/x-git-receive-pack-result' }, body: body.join('') };
}

/** The client checked its lease against the refs as they were advertised; this catches a move since then. */
function checkCommand(repo: Repository, { ref, before, after }: RefUpdate): Rejection | undefined {
  const current = repo.git.refs.get(ref);
  if (after && !repo.git.typeOf(after)) return { reason: 'missing necessary objects' };
  if (current === before) return undefined;
  const why = !before
    ? 'reference already exists'
    : current
      ? `is at ${current} but expected ${before}`
      : `unable to resolve reference '${ref}'`;
  return { reason: `cannot lock ref '${ref}': ${why}` };
}

function moveRefs(repo: Repository, request: Request, updates: RefUpdate[], atomic: boolean): string[] {
  const capabilities = `\0report-status${atomic ? ' atomic' : ''}`;
  const commands = updates.map(({ ref, before = NO_SHA, after = NO_SHA }, index) =>
    packet(`${before} ${after} ${ref}${index === 0 ? capabilities : ''}`),
  );
  const body = Buffer.concat([
    Buffer.from(commands.join('') + FLUSH),
    ...(updates.some(({ after }) => after) ? [EMPTY_PACK] : []),
  ]);
  const env = cgiEnvironment(repo, { ...request, body }, 'git-receive-pack');
  return readPackets(readCgiReply(repo.git.run(['http-backend'], { input: body, env }).stdout).body).lines.slice(1);
}
