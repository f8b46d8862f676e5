import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { getOctokit } from '@actions/github';
import { onTestFinished } from 'vitest';
import { LocalGitHub, type StartOptions } from './index.js';

/** A server that stops with the test, and fails it if it met a problem. */
export async function start(options?: StartOptions): Promise<LocalGitHub> {
  const github = await LocalGitHub.start(options);
  onTestFinished(() => github.stop());
  return github;
}

export const shop = { owner: 'acme', repo: 'shop' };

export const client = (github: LocalGitHub, token = github.tokens.writer) =>
  getOctokit(token, { baseUrl: github.apiUrl });

/** A request with no client library, to see statuses and headers as they are. */
export async function send(github: LocalGitHub, token: string, line: string, body?: unknown) {
  const [method, path] = line.split(' ') as [string, string];
  const headers = { authorization: `Bearer ${token}` };
  const reply = await fetch(github.apiUrl + path, { method, headers, body: JSON.stringify(body), redirect: 'manual' });
  const text = await reply.text();
  return {
    status: reply.status,
    headers: reply.headers,
    body: (text ? JSON.parse(text) : {}) as Record<string, unknown>,
  };
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'local-github-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function clone(url: string, ...flags: string[]) {
  const cwd = scratchFolder();
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_TERMINAL_PROMPT: '0' };
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = async (...args: string[]) =>
    (await promisify(execFile)('git', [...identity, ...args], { cwd, env })).stdout.trim();
  await git('clone', ...flags, url, '.');

  async function commit(files: Record<string, string | Buffer>, message = 'Change'): Promise<string> {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), content);
    }
    await git('add', '.');
    await git('commit', '-m', message);
    return git('rev-parse', 'HEAD');
  }
  return { git, commit };
}

export function pullWith(github: LocalGitHub, head: string, files: Record<string, string | null>, base = 'main') {
  const sha = github.writer.commit(head, files, { from: base });
  return { sha, number: github.writer.openPull({ head, base }).number };
}
