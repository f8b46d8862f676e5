import picomatch from 'picomatch';
import { readYaml } from '../config/yaml.js';

/** A workflow that runs when a pull request is opened and when it is pushed to. */
export interface CiWorkflow {
  path: string;
  filters: Partial<Record<'branches' | 'branches-ignore' | 'paths' | 'paths-ignore', string[]>>;
}

function strings(value: unknown): string[] | undefined {
  return value === undefined || value === null
    ? undefined
    : [value]
        .flat()
        .filter((one) => typeof one !== 'object')
        .map(String);
}

export function readCiWorkflow(path: string, text: string): CiWorkflow | undefined {
  // GitHub does not run a file that it cannot parse.
  const on = (readYaml(text).value as { on?: unknown } | null | undefined)?.on;
  if (typeof on !== 'object' || on === null || Array.isArray(on)) {
    return strings(on)?.includes('pull_request') ? { path, filters: {} } : undefined;
  }
  if (!('pull_request' in on)) return undefined;
  const trigger = Object.fromEntries(
    Object.entries(on.pull_request ?? {}).map(([key, value]) => [key, strings(value)]),
  );
  const { types } = trigger;
  return !types || (types.includes('opened') && types.includes('synchronize')) ? { path, filters: trigger } : undefined;
}

/** A longer one is no real pattern, and overflows the matcher. Its workflow is then expected to run. */
const LONGEST_PATTERN = 500;

/** As GitHub's filters go: the last pattern that matches decides, and `**.js` crosses folders. */
function included(patterns: readonly string[], value: string): boolean {
  const deciding = patterns.findLast((pattern) => {
    const glob = pattern.replace(/^!/, '');
    const forms = [glob, glob.replace(/([^/])\*\*/g, '$1*/**').replace(/\*\*([^/])/g, '**/*$1')];
    return glob !== '' && picomatch.isMatch(value, forms, { dot: true });
  });
  return deciding !== undefined && !deciding.startsWith('!');
}

function passes(value: string, only: string[] | undefined, ignored: string[] | undefined): boolean {
  if ([only, ignored].flat().some((pattern = '') => pattern.length > LONGEST_PATTERN)) return true;
  return (!only || included(only, value)) && !(ignored && included(ignored, value));
}

export function runsOnBase({ filters }: CiWorkflow, base: string): boolean {
  return passes(base, filters.branches, filters['branches-ignore']);
}

export function runsOnPaths({ filters }: CiWorkflow, paths: readonly string[]): boolean {
  return paths.length === 0 || paths.some((path) => passes(path, filters.paths, filters['paths-ignore']));
}
