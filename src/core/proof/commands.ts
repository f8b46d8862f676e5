import { type Files, textOf } from './files.js';

/** What some test commands come to in one tree, once package scripts, make targets and shell scripts are followed. */
export interface Reach {
  steps: string[];
  /** The files that were followed or named on the way. */
  files: Set<string>;
}

export function manifestOf(files: Files, path: string): Record<string, unknown> {
  try {
    return { ...(JSON.parse(textOf(files, path).trimStart()) as object) };
  } catch {
    return {};
  }
}

function resolve(folder: string, path: string): string {
  const parts: string[] = [];
  for (const part of `${folder}/${path}`.split('/')) {
    if (part === '..') parts.pop();
    else if (part && part !== '.') parts.push(part);
  }
  return parts.join('/');
}

/** A target's prerequisites, as `make` commands, then its recipe. With no name, the first target's. */
function recipe(makefile: string, target: string | undefined): string {
  const rules = [...makefile.matchAll(/^(\w[\w ./-]*):(?!=)(.*)((?:\n+\t.*)*)/gm)];
  const wanted = target ? rules.filter(([, names = '']) => names.split(' ').includes(target)) : rules.slice(0, 1);
  return wanted.map(([, , needs = '', lines = '']) => (needs.trim() && `make ${needs}`) + lines).join('\n');
}

export function reachOf(commands: readonly string[], files: Files): Reach {
  const reach: Reach = { steps: [], files: new Set() };
  const seen = new Set<string>();
  const enter = (file: string, name: string, text: unknown, folder: string): void => {
    reach.files.add(file);
    if (typeof text !== 'string' || seen.has(`${file} ${name}`)) return;
    seen.add(`${file} ${name}`);
    follow(text, folder);
  };

  function follow(script: string, start: string): void {
    let folder = start;
    for (const line of script.replaceAll('\\\n', ' ').split(/&&|[;\n]/)) {
      const step = line.trim().replace(/^@/, '');
      if (!step || step.startsWith('#')) continue;
      reach.steps.push(step);
      const words = step.replace(/["'()]/g, '').split(/\s+/);
      if (words[0] === 'cd') folder = resolve(folder, words[1] ?? '');
      const there = resolve(folder, /(?:--prefix|--cwd|--dir|-C|-w|--workspace)[ =](\S+)/.exec(step)?.[1] ?? '');
      const argumentsOf = (tool: RegExp): string[] | undefined => {
        const at = words.findIndex((word) => tool.test(word));
        return at < 0 ? undefined : words.slice(at + 1);
      };
      const manifest = resolve(there, 'package.json');
      for (const name of argumentsOf(/^(npm|pnpm|yarn|bun|run-[sp]|npm-run-all)$/) ?? []) {
        const scripts = { ...(manifestOf(files, manifest).scripts as Record<string, unknown> | undefined) };
        const own = name === 't' ? 'test' : name;
        for (const key of [`pre${own}`, own, `post${own}`]) enter(manifest, key, scripts[key], there);
      }
      const makefile = resolve(there, 'Makefile');
      const targets = argumentsOf(/^(-?make|\$\{?MAKE\}?)$/)?.filter((word) => /^\w[\w./-]*$/.test(word));
      for (const target of targets?.length === 0 ? [undefined] : (targets ?? []))
        enter(makefile, target ?? '', recipe(textOf(files, makefile), target), there);
      for (const path of words
        .map((word) => resolve(folder, word.replace(/^-.*=/, '')))
        .filter((word) => files.has(word))) {
        const isShell = path.endsWith('.sh') || /^#!.*\b(ba)?sh\b/.test(textOf(files, path));
        enter(path, '', isShell ? textOf(files, path) : undefined, folder);
      }
    }
  }

  for (const command of commands) follow(command, '');
  return reach;
}
