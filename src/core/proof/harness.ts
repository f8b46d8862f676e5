import { quote } from '../text.js';
import { manifestOf, type Reach, reachOf } from './commands.js';
import { type Problem, problem } from './evidence.js';
import { type Change, type Files, isManifest, isRunnerConfig, textOf } from './files.js';

/** What decides which tests run and what counts as passing: the test command's scripts and the runner's settings. */
export interface Harness {
  changed: boolean;
  /** The scripts that the test command runs. They are not code under test. */
  scripts: Set<string>;
  /** What its text shows. Which tests it reaches is found by running it. */
  problems: Problem[];
}

const SCRIPT = /\.sh$|(^|\/)(scripts?|tools|\.?ci)\/|test[^/]*$|(^|\/)\.?[^/]*(config|rc)[^/]*$/;
const RUNNER_KEYS = ['scripts', 'jest', 'mocha', 'ava', 'c8', 'nyc', 'workspaces'];

function settingsIn(files: Files, path: string): string {
  if (path.endsWith('package.json')) return JSON.stringify(RUNNER_KEYS.map((key) => manifestOf(files, path)[key]));
  const text = textOf(files, path);
  if (!/\.(toml|cfg)$/.test(path) || isRunnerConfig(path)) return text;
  return text
    .split(/^(?=\[)/m)
    .filter((section) => /^.*(test|coverage|tox|lib\]|workspace\])/.test(section))
    .join('');
}

/** Steps that check nothing by themselves, or only lead to others. */
const CHORE =
  /^(cd|echo|printf|mkdir|rm|cp|mv|touch|cat|export|set|exit|true|:|if|then|else|fi|for|do|done|trap|sleep|rimraf|npm|pnpm|yarn|make|\$\(MAKE\)|run-[sp]|npm-run-all|.*\.sh|\W*)$/;
const LAUNCHER = /^(\w+=.*|-.*|npx|exec|env|cross-env|(ba)?sh|python[\d.]*|uv|poetry|run)$/;

function programOf(step: string): string {
  const words = step.replace(/^-/, '').split(/\s+/);
  return words.find((word) => !LAUNCHER.test(word))?.replace(/^.*\/(?=.)/, '') ?? '';
}

function excuses({ steps }: Reach): string[] {
  const matters = (step: string): boolean =>
    !CHORE.test(programOf(step)) || /\b(npm|pnpm|yarn|make)\b|\.sh\b/.test(step);
  return steps.filter(
    (step) => /^(exit 0|set \+e)/.test(step) || (matters(step) && /^-|\|\|\s*(true|:|echo|exit 0)/.test(step)),
  );
}

function thresholdsIn(text: string): [string, number][] {
  return [...text.matchAll(/\b(lines|branches|functions|statements|fail[-_]under)["']?[ :=]+(\d+(\.\d+)?)/g)].map(
    ([, name = '', value]) => [name.replace('_', '-'), Number(value)],
  );
}

export function harnessOf({ before, after, paths }: Change, commands: readonly string[]): Harness {
  const [old, now] = [reachOf(commands, before), reachOf(commands, after)];
  const scripts = new Set([...old.files, ...now.files].filter((path) => SCRIPT.test(path)));
  const isSettings = (path: string): boolean =>
    isRunnerConfig(path) ||
    scripts.has(path) ||
    (isManifest(path) && /package\.json$|\.(toml|cfg|ini|xml)$|akefile$|gradle/.test(path));
  const settings = paths.filter((path) => isSettings(path) && settingsIn(before, path) !== settingsIn(after, path));
  const textIn = (files: Files, { steps }: Reach): string =>
    [...steps, ...settings.map((path) => settingsIn(files, path))].join('\n');

  const words = new Set(now.steps.flatMap((step) => step.split(/[\s/]+/).map((word) => word.replace(/^-/, ''))));
  const floors = thresholdsIn(textIn(after, now));
  const findings = [
    ...old.steps
      .filter((step) => !CHORE.test(programOf(step)) && !words.has(programOf(step)))
      .map((step) => `no longer runs ${quote(step)}`),
    ...(excuses(now).length > excuses(old).length ? excuses(now) : [])
      .filter((step) => !old.steps.includes(step))
      .map((step) => `now hides failures with ${quote(step)}`),
    ...thresholdsIn(textIn(before, old))
      .filter(([name, was]) => !floors.some(([other, is]) => other === name && is >= was))
      .map(([name, was]) => `no longer demands coverage of ${quote(`${name} ${was}`)}`),
  ];
  return {
    changed: settings.length > 0 || old.steps.join('\n') !== now.steps.join('\n'),
    scripts,
    problems: [...new Set(findings)].map((finding) => problem('narrowed', `The test command ${finding}. Undo that.`)),
  };
}
