import { type Token, marked } from 'marked';
import { parse } from 'yaml';
import { parseConfig } from '../../src/core/config/config.js';
import { readProposal } from '../../src/core/reaim/proposal.js';
import { readReview } from '../../src/core/review/review.js';
import { program } from '../../src/hosts/cli/program.js';
import { catalogOf } from '../../src/procedures/built-ins.js';
import { bind } from '../../src/procedures/prepare.js';
import { actionAt, ROOT_ACTION } from '../workflows/files.js';
import { actionErrors, workflowErrors } from '../workflows/parse.js';

export interface Example {
  format: 'json' | 'yaml';
  text: string;
}

/** Every JSON or YAML code block, in lists and quotes too. One with no language counts if it looks like either. */
export function examplesIn(markdown: string): Example[] {
  const examples: Example[] = [];
  void marked.walkTokens(marked.lexer(markdown), (token: Token) => {
    if (token.type !== 'code') return;
    const guess = /^\s*[{[]/.test(token.text) ? 'json' : /^(- )?[\w-]+:( |$)/m.test(token.text) ? 'yaml' : '';
    const language = token.lang?.toLowerCase() || guess;
    if (/^(json|ya?ml)/.test(language))
      examples.push({ format: language.startsWith('json') ? 'json' : 'yaml', text: token.text });
  });
  return examples;
}

/** Every object in a value. */
function objectsIn(value: unknown): Record<string, never>[] {
  return value && typeof value === 'object' ? [value as never, ...Object.values(value).flatMap(objectsIn)] : [];
}

/** GitHub's parser does not know our action's inputs. */
function inputErrors(value: unknown): string[] {
  const { inputs } = actionAt(ROOT_ACTION);
  const steps = objectsIn(value).filter(({ uses = '' }) => String(uses).startsWith('plate/autonomy@'));
  return steps
    .flatMap((step) => Object.keys(step.with ?? {}))
    .flatMap((name) => (name in inputs ? [] : `No input ${name}.`));
}

/** The settings of someone's own agent must start a command that we have. */
function launchErrors(value: unknown): string[] {
  const launches = objectsIn(value).filter(({ command }) => command);
  return launches.flatMap(({ command, args = [] }) => {
    const [name, ...words] = [...String(command).split(' '), ...args];
    let found = program;
    while (found?.commands.length) {
      const word = words.shift();
      found = found.commands.find((one) => one.name() === word);
    }
    return name === 'plate' && found && found.parseOptions(words).unknown.length === 0 ? [] : `No command ${command}.`;
  });
}

function procedureErrors(name: string, text: string): string[] {
  const { procedures, broken } = catalogOf([{ name, text }]);
  const bound = procedures.filter(({ source, enabled }) => enabled && source.endsWith(name)).map(bind);
  return [...broken.map(({ problem }) => problem), ...bound.filter((calls) => typeof calls === 'string')];
}

const asWorkflow = (workflow: object) => workflowErrors('example.yml', JSON.stringify(workflow));
/** Our own readers throw what they have against a value. */
const accepted = (_read: unknown): string[] => [];
const JOB = { 'runs-on': 'ubuntu-latest', steps: [{ run: 'true' }] };

async function read({ format, text }: Example): Promise<string[]> {
  const value = format === 'json' ? JSON.parse(text) : parse(text);
  const has = (...keys: string[]) => keys.some((key) => Object.hasOwn(value, key));
  if (has('autonomy', 'engine', 'version')) return accepted(parseConfig(JSON.stringify({ version: '1.2', ...value })));
  if (has('id')) return procedureErrors(`example.${format}`, text);
  if (format === 'yaml') {
    if (has('runs')) return actionErrors('action.yml', text);
    const part = Array.isArray(value)
      ? { jobs: { one: { ...JOB, steps: value } } }
      : has('on', 'jobs', 'permissions') && value;
    if (part) return [...(await asWorkflow({ on: 'push', jobs: { one: JOB }, ...part })), ...inputErrors(value)];
  } else {
    if (has('hooks', 'mcpServers')) return launchErrors(value);
    if (has('findings')) return accepted(readReview(value, 'The review'));
    if (has('plan')) return accepted(readProposal(value, 'The proposal'));
  }
  return ['It is of no known kind. Give it a reader in test/docs/examples.ts.'];
}

/** What the reader of its kind says against an example. A part of a file is read within the least that completes it. */
export function errorsOf(example: Example): Promise<string[]> {
  return read(example).catch((error: Error) => [error.message]);
}
