import { spawn } from 'node:child_process';
import { buffer } from 'node:stream/consumers';
import { can, canSee } from '../model/access.js';
import type { Credential } from '../model/accounts.js';
import { Refusal } from '../model/refusal.js';
import type { Repository } from '../model/repository.js';
import type { World } from '../model/world.js';
import { cgiEnvironment, readCgiReply } from './cgi.js';
import type { Pending, Reply, Request } from './messages.js';
import { advertiseForPush, readPush, receivePush, reportPush } from './push.js';

export const GIT_PATH = /^\/([^/]+\/[^/]+?)(?:\.git)?\/(info\/refs|git-upload-pack|git-receive-pack)$/;

export function gitRequest(world: World, request: Request): Pending {
  const [, name, endpoint] = GIT_PATH.exec(request.url.pathname) as unknown as [string, string, string];
  const pushing =
    (endpoint === 'info/refs' ? request.url.searchParams.get('service') : endpoint) === 'git-receive-pack';
  const push = endpoint === 'git-receive-pack' ? readPush(request.body) : undefined;
  const refs = push?.updates.map((update) => update.ref) ?? [];
  const fetching = endpoint === 'git-upload-pack' && request.body.includes('want ');
  return {
    service: 'git',
    summary: refs.length > 0 ? `git push ${refs.join(' ')}` : fetching ? 'git fetch' : 'git refs',
    write: refs.length > 0,
    perform() {
      const { repo, by } = authorize(world, name, request.token, pushing);
      if (pushing && !push) return advertiseForPush(repo);
      // In version 2 of the protocol this lists no refs, and never changes.
      if (endpoint === 'info/refs' && request.headers['git-protocol'] === 'version=2')
        return repo.git.remember('capabilities', () => runBackend(repo, request, endpoint));
      return by && push && refs.length > 0 ? receivePush(repo, by, push) : runBackend(repo, request, endpoint);
    },
    rejectPush: push && ((reason) => reportPush(push, [], new Map(push.updates.map((one) => [one, { reason }])))),
    refuse: ({ status, message }) => ({
      status,
      headers: { 'content-type': 'text/plain', ...(status === 401 && { 'www-authenticate': 'Basic realm="GitHub"' }) },
      body: `${message}\n`,
    }),
  };
}

function authorize(world: World, name: string, token: string, pushing: boolean): { repo: Repository; by?: Credential } {
  const repo = world.repositories.get(name.toLowerCase());
  const by = world.accounts.identify(token);
  if (!by) {
    if (token === '' && !pushing && repo && canSee(undefined, repo)) return { repo };
    throw new Refusal(401, 'Invalid username or token. Password authentication is not supported for Git operations.');
  }
  if (!repo || !canSee(by, repo)) throw new Refusal(404, 'Repository not found.');
  if (!can(by, repo, 'contents', pushing ? 'write' : 'read')) {
    throw new Refusal(403, `Permission to ${repo.fullName}.git denied to ${by.account.login}.`);
  }
  return { repo, by };
}

async function runBackend(repo: Repository, request: Request, endpoint: string): Promise<Reply> {
  const env = { ...repo.git.environment, ...cgiEnvironment(repo, request, endpoint) };
  const child = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
  // It may answer, and exit, without reading all of a bad request.
  child.stdin.on('error', () => {}).end(request.body);
  const failed = new Promise<never>((_, reject) => child.on('error', reject));
  return readCgiReply(await Promise.race([buffer(child.stdout), failed]));
}
