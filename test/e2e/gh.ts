import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { onTestFinished } from 'vitest';
import type { LocalGitHub } from '../github/index.js';

export interface Person {
  /** Is asked for a secret's value, which the local GitHub does not keep. */
  enters: (secret: string) => void;
  /** The command returns once this has. */
  afterCommenting: (body: string) => Promise<void>;
}

const TEXT = { type: 'string' } as const;

/** Puts a `gh` in a folder, which does three commands as the repository's admin. The real one speaks only to GitHub's hosts. */
export async function standInForGh({ admin }: LocalGitHub, folder: string, person: Person): Promise<void> {
  async function perform(args: string[]): Promise<string> {
    const options = { title: TEXT, body: TEXT, label: TEXT };
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    const [{ title, body, label }, [noun, verb, subject = '']] = [values, positionals];
    if (noun === 'secret' && verb === 'set') {
      const sealed = { secret_name: subject, encrypted_value: 'c2VhbGVk', key_id: '1' };
      admin.rest('PUT /repos/{owner}/{repo}/actions/secrets/{secret_name}', sealed);
      person.enters(subject);
      return '';
    }
    if (noun === 'issue' && verb === 'create' && title && body !== undefined) {
      // gh refuses a label that does not exist, where the API would create it.
      if (label) admin.rest('GET /repos/{owner}/{repo}/labels/{name}', { name: label });
      return admin.createIssue({ title, body, labels: label ? [label] : [] }).html_url;
    }
    if (noun === 'issue' && verb === 'comment' && body) {
      admin.comment(Number(subject.split('/').at(-1)), body);
      await person.afterCommenting(body);
      return '';
    }
    throw new Error(`There is no stand-in for: gh ${args.join(' ')}`);
  }

  const server = createServer(async (request, response) => {
    await perform((await json(request)) as string[]).then(
      (printed) => response.end(printed),
      (error: Error) => response.writeHead(500).end(error.message),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const program = `#!/usr/bin/env node
require('node:http').request('http://127.0.0.1:${(server.address() as AddressInfo).port}', { method: 'POST', agent: false }, (reply) => {
  process.exitCode = reply.statusCode === 200 ? 0 : 1;
  reply.pipe(process.exitCode ? process.stderr : process.stdout);
}).end(JSON.stringify(process.argv.slice(2)));`;
  writeFileSync(join(folder, 'gh'), program, { mode: 0o755 });
}
