import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { strToU8, zipSync } from 'fflate';
import { folderWith } from './folders.js';
import { serveFiles, type Place } from './server.js';

/** An npm registry that wants `token`. `packages` maps a name to its `index.js`; each is at version 1.0.0. */
export async function npmRegistry(packages: Record<string, string>, { token, ...place }: Place & { token: string }) {
  const files = new Map<string, string | Uint8Array>();
  const server = await serveFiles(files, { ...place, authorization: `Bearer ${token}` });
  for (const [name, source] of Object.entries(packages)) {
    const manifest = { name, version: '1.0.0' };
    const cwd = folderWith({ 'package/package.json': JSON.stringify(manifest), 'package/index.js': source });
    const archive = execFileSync('tar', ['-cz', 'package'], { cwd });
    const path = `/npm/${name}/-/${name.split('/').at(-1)}-1.0.0.tgz`;
    const integrity = `sha512-${createHash('sha512').update(archive).digest('base64')}`;
    const versions = { '1.0.0': { ...manifest, dist: { tarball: server.url + path, integrity } } };
    files.set(path, archive).set(`/npm/${name}`, JSON.stringify({ name, 'dist-tags': { latest: '1.0.0' }, versions }));
  }
  const registry = `${server.url}/npm/`;
  /** A user's `.npmrc` for it. */
  const npmrc = `registry=${registry}\n//${server.host}/npm/:_authToken=${token}\naudit=false\nupdate-notifier=false\n`;
  return { ...server, registry, npmrc };
}

function wheel(name: string, source: string) {
  const info = `${name}-1.0.0.dist-info`;
  return zipSync({
    [`${name}.py`]: strToU8(source),
    [`${info}/METADATA`]: strToU8(`Metadata-Version: 2.1\nName: ${name}\nVersion: 1.0.0\n`),
    [`${info}/WHEEL`]: strToU8('Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n'),
    [`${info}/RECORD`]: strToU8(`${name}.py,,\n${info}/METADATA,,\n${info}/WHEEL,,\n${info}/RECORD,,\n`),
  });
}

/**
 * A Python index that wants `password`, if one is given. `packages` maps a module to its source; each is at version
 * 1.0.0. With `filesAt`, a second server that wants nothing has the wheels.
 */
export async function pythonIndex(
  packages: Record<string, string>,
  { password, filesAt, ...place }: Place & { password?: string; filesAt?: Place },
) {
  const pages = new Map<string, string | Uint8Array>();
  const wheels = filesAt ? new Map<string, Uint8Array>() : pages;
  const authorization = password && `Basic ${btoa(`reader:${password}`)}`;
  const server = await serveFiles(pages, { ...place, authorization });
  const fileServer = filesAt ? await serveFiles(wheels, filesAt) : server;
  for (const [name, source] of Object.entries(packages)) {
    const file = `${name}-1.0.0-py3-none-any.whl`;
    wheels.set(`/files/${file}`, wheel(name, source));
    pages.set(`/python/simple/${name}/`, `<!DOCTYPE html><a href="${fileServer.url}/files/${file}">${file}</a>`);
  }
  const login = password ? `reader:${encodeURIComponent(password)}@` : '';
  const index = `${server.url.replace('://', `://${login}`)}/python/simple`;
  /** A user's `.config/pip/pip.conf` for it. */
  const pipConf = `[global]\nindex-url = ${index}\nextra-index-url =\nfind-links =\n`;
  return { ...server, fileServer, index, pipConf };
}
