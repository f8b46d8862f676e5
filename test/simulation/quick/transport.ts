import { request } from 'undici';
import { NO_SHA } from '../../github/git/bare.js';
import { packet } from '../../github/http/push.js';
import { type Call, type Exit, isOid, printed } from './call.js';

/** One request of git's HTTP protocol. It meets the same faults and rules as git's own would. */
async function ask({ env }: Call, url: string, body?: string): Promise<string> {
  const authorization = env.GIT_CONFIG_VALUE_0!.replace('Authorization: ', '');
  const headers = { authorization, 'git-protocol': 'version=2' };
  const reply = await request(url, { method: body ? 'POST' : 'GET', headers, body });
  const said = await reply.body.text();
  if (reply.statusCode !== 200) throw new Error(`The requested URL returned error: ${reply.statusCode}`);
  return said;
}

async function refsAt(call: Call, url: string): Promise<Map<string, string>> {
  const listing = await ask(call, `${url}/info/refs?service=git-receive-pack`);
  return new Map([...listing.matchAll(/([0-9a-f]{40}) (refs\/[^\0\n]+)/g)].map(([, oid, ref]) => [ref!, oid!]));
}

async function push(call: Call, url: string, refspecs: string[]): Promise<Exit> {
  const refs = await refsAt(call, url);
  const refused: string[] = [];
  const commands: string[] = [];
  for (const [commit, ref] of refspecs.map((refspec) => refspec.split(':') as [string, string])) {
    const now = refs.get(ref) ?? '';
    if (commit && now === commit) continue;
    if (call.args.includes(`--force-with-lease=${ref}:${now}`))
      commands.push(`${now || NO_SHA} ${commit || NO_SHA} ${ref}`);
    else refused.push(`!\t${commit}:${ref}\t[rejected] (stale info)`);
  }
  const atomic = call.args.includes('--atomic');
  if (commands.length > 0 && !(atomic && refused.length > 0)) {
    const lines = commands.map((line, index) =>
      packet(index ? line : `${line}\0report-status${atomic ? ' atomic' : ''}`),
    );
    const report = await ask(call, `${url}/git-receive-pack`, `${lines.join('')}0000`);
    for (const [, ref, why] of report.matchAll(/ng (refs\/\S+) (.*)/g))
      refused.push(`!\t:${ref}\t[remote rejected] (${why})`);
  }
  return { ...printed(refused.join('\n')), code: Number(refused.length > 0) };
}

/** Fetches and pushes. The objects are in one store already, so none has to travel. */
export async function transport(call: Call): Promise<Exit | undefined> {
  const [command, url = '', ...refspecs] = call.args.filter((word) => !word.startsWith('-'));
  const sources = refspecs.map((refspec) => refspec.split(':')[0]!);
  if (!sources.every((source) => source === '' || (isOid(source) && call.store.typeOf(source)))) return undefined;
  try {
    if (command === 'push') return await push(call, url, refspecs);
    if (command !== 'fetch') return undefined;
    if (url.startsWith('http')) await ask(call, `${url}/info/refs?service=git-upload-pack`);
    return printed();
  } catch (error) {
    return { code: 128, stdout: '', stderr: `fatal: ${(error as Error).message}` };
  }
}
