import type { Repository } from '../model/repository.js';
import type { Reply, Request } from './messages.js';

/** What `git http-backend` needs to know of a request. */
export function cgiEnvironment(repo: Repository, request: Request, endpoint: string): NodeJS.ProcessEnv {
  return {
    GIT_PROJECT_ROOT: repo.git.directory,
    GIT_HTTP_EXPORT_ALL: '1',
    GIT_PROTOCOL: request.headers['git-protocol']?.toString(),
    PATH_INFO: `/${endpoint}`,
    REQUEST_METHOD: request.method,
    QUERY_STRING: request.url.search.slice(1),
    CONTENT_TYPE: request.headers['content-type'],
    CONTENT_LENGTH: String(request.body.length),
  };
}

export function readCgiReply(output: Buffer): Reply & { body: Buffer } {
  const end = output.indexOf('\r\n\r\n');
  if (end < 0) throw new Error('git http-backend gave no reply. Is it installed?');
  const lines = output.toString('latin1', 0, end).split('\r\n');
  const fields = lines.map(
    (line) => [line.slice(0, line.indexOf(':')).toLowerCase(), line.slice(line.indexOf(':') + 2)] as const,
  );
  const { status = '200', ...headers } = Object.fromEntries(fields);
  return { status: parseInt(status), headers, body: output.subarray(end + 4) };
}
