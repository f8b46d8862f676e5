import { NO_SHA } from '../git/bare.js';
import type { Credential } from '../model/accounts.js';
import { judgePush, type Rejection } from '../model/push-rules.js';
import { settlePush, type RefUpdate } from '../model/pushes.js';
import type { Repository } from '../model/repository.js';
import type { Reply } from './messages.js';

/** A request to git-receive-pack, as gitprotocol-pack(5) lays it out. */
export interface Push {
  updates: RefUpdate[];
  capabilities: string[];
  pack: Buffer;
}

const FLUSH = '0000';
/** A header and a checksum. */
const EMPTY_PACK_BYTES = 32;

export const packet = (text: string) => (Buffer.byteLength(text) + 4).toString(16).padStart(4, '0') + text;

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
 * Unpacks the objects, judges each ref by GitHub's rules, and moves those that pass. It is synchronous so that
 * no other request can come between the judgement and the move.
 */
export function receivePush(repo: Repository, by: Credential, push: Push): Reply {
  const { updates, capabilities, pack } = push;
  const atomic = capabilities.includes('atomic');
  const hasObjects = pack.length > EMPTY_PACK_BYTES;
  const unpacked = !hasObjects || repo.git.run(['unpack-objects', '-q', '--strict'], { input: pack }).status === 0;
  const rejections = new Map<RefUpdate, Rejection>();
  for (const update of updates) {
    const rejection = unpacked
      ? (checkCommand(repo, update) ?? judgePush(repo, by, update))
      : { reason: 'missing necessary objects' };
    if (rejection) rejections.set(update, rejection);
  }
  const allowed = atomic && rejections.size > 0 ? [] : updates.filter((update) => !rejections.has(update));
  for (const { ref, after } of allowed) repo.git.setRef(ref, after);
  settlePush(repo, by, allowed);
  return reportPush(push, allowed, rejections);
}

export function reportPush(
  { updates, capabilities }: Push,
  allowed: RefUpdate[],
  rejections: Map<RefUpdate, Rejection>,
): Reply {
  const lines = updates.map((update) =>
    allowed.includes(update)
      ? `ok ${update.ref}`
      : `ng ${update.ref} ${rejections.get(update)?.reason ?? 'atomic transaction failed'}`,
  );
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
  const nested =
    after && [...repo.git.refs.keys()].find((other) => other.startsWith(`${ref}/`) || ref.startsWith(`${other}/`));
  if (nested) return { reason: `cannot lock ref '${ref}': '${nested}' exists; cannot create '${ref}'` };
  if (current === before) return undefined;
  const why = !before
    ? 'reference already exists'
    : current
      ? `is at ${current} but expected ${before}`
      : `unable to resolve reference '${ref}'`;
  return { reason: `cannot lock ref '${ref}': ${why}` };
}

/** What git-receive-pack says first. */
export function advertiseForPush(repo: Repository): Reply {
  const refs = [...repo.git.refs].sort(([a], [b]) => (a < b ? -1 : 1)).map(([ref, sha]) => `${sha} ${ref}`);
  const [first = `${NO_SHA} capabilities^{}`, ...rest] = refs;
  const lines = [
    `${first}\0report-status delete-refs side-band-64k quiet atomic ofs-delta object-format=sha1`,
    ...rest,
  ];
  const body = [packet('# service=git-receive-pack\n'), FLUSH, ...lines.map((line) => packet(`${line}\n`)), FLUSH];
  return {
    status: 200,
    headers: { 'content-type': 'application/x-git-receive-pack-advertisement' },
    body: body.join(''),
  };
}
