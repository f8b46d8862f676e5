import { Failure } from '../failure.js';
import { HARD_CAP } from '../passes/marker.js';
import { quote } from '../text.js';
import type { Engine } from './config.js';
import { AGENT_NAMES } from './worker-options.js';

function refuse(name: string, text: string, allowed: string): never {
  throw new Failure('input', `${name} is ${quote(text, 60)}.`, `Allowed: ${allowed}.`);
}

export function parseChoice<T extends string>(name: string, text: string, choices: readonly T[]): T {
  return choices.find((choice) => choice === text.trim().toLowerCase()) ?? refuse(name, text, choices.join(', '));
}

/** Takes `12` or `#12`. Nine digits is what GraphQL's Int always holds. */
export function parseIssueNumber(name: string, text: string): number {
  return Number(/^#?([1-9]\d{0,8})$/.exec(text.trim())?.[1] ?? refuse(name, text, 'an issue number, such as 12'));
}

export function parseCount(name: string, text: string): number {
  return /^[1-9]\d*$/.test(text.trim()) ? Number(text) : refuse(name, text, 'a whole number from 1');
}

export function parseSeconds(name: string, text: string): number {
  const valid = /^\d*\.?\d+$/.test(text.trim()) && Number(text) <= 86400;
  return valid ? Number(text) : refuse(name, text, 'a number from 0 to 86400');
}

export function parsePasses(name: string, text: string): number {
  const valid = /^\d+$/.test(text.trim()) && Number(text) <= HARD_CAP;
  return valid ? Number(text) : refuse(name, text, `a whole number from 0 to ${HARD_CAP}`);
}

/** One bare word is an agent's name, so that a misspelt one is not run as a program. */
export function parseAgent(name: string, text: string): Engine['agent'] {
  if (/[\s/]/.test(text.trim())) return { command: text };
  const known = AGENT_NAMES.find((one) => one === text.trim().toLowerCase());
  return known ?? refuse(name, text, `${AGENT_NAMES.join(', ')}, or a command with a path or arguments`);
}
