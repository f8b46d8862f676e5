import { execFileSync } from 'node:child_process';
import { folderWith } from '../confinement/rig/folders.js';
import { start } from '../hosts/programs.js';

/** Someone's clone with one commit, and `plate` run in it with a home of its own and no GitHub. */
export function project(files: Record<string, string>, env: Record<string, string> = {}) {
  const [cwd, HOME] = [folderWith(files), folderWith()];
  const sh = (script: string) => execFileSync('sh', ['-ec', script], { cwd, encoding: 'utf8' });
  sh('git init -q && git add . && git -c user.name=me -c user.email=me@localhost commit -qm First');
  return { cwd, sh, plate: (...args: string[]) => start('cli', args, cwd, { HOME, ...env }) };
}
