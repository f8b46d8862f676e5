import type { Engine } from '../core/config/config.js';
import { quote } from '../core/text.js';
import { Fault, keyFor, type Kit } from './kit.js';

/** Anything shorter is a placeholder, and masking it would garble ordinary text. */
const SHORTEST = 8;
const SECRET_NAME = /(TOKEN|SECRET|KEY|PASS(WORD)?|CREDENTIALS?)$/i;
/** A test database's password is often a word that the code also uses, such as `postgres`. */
const WORD = /^[a-z]{1,15}$/i;
const URL_PASSWORD = /:\/\/[^/\s]*:[^/\s]+@/;

/** Values that must be in no result, transcript or commit: the engine's own, and the secret ones that `engine.env` shares. */
export class Secrets {
  private readonly values: string[];

  constructor(kit: Kit, engine: Engine) {
    const long = (value: string): boolean => value.length >= SHORTEST;
    const ours = [keyFor(kit, engine).trim(), ...kit.secrets].filter(long);
    const shared = engine.env.flatMap((name) => {
      const value = process.env[name] ?? '';
      if (ours.some((secret) => value.includes(secret))) {
        throw new Fault(
          `${quote(name)} holds one of the engine's own secrets, which no agent or test may see.`,
          'Take it out of `engine.env` in `.plate`.',
        );
      }
      return (SECRET_NAME.test(name) && !WORD.test(value)) || URL_PASSWORD.test(value) ? [value] : [];
    });
    this.values = [...ours, ...shared.filter(long)].sort((a, b) => b.length - a.length);
  }

  mask(text: string): string {
    return this.values.reduce((masked, value) => masked.replaceAll(value, '***'), text);
  }

  /** Masks every string in a JSON value. */
  maskAll<T>(value: T): T {
    return JSON.parse(
      JSON.stringify(value, (_, part: unknown) => (typeof part === 'string' ? this.mask(part) : part)),
    ) as T;
  }

  /** Whether a patch adds one. */
  addedBy(patch: string): boolean {
    const added = (patch.match(/^\+.*/gm) ?? []).map((line) => line.slice(1)).join('\n');
    return this.values.some((value) => added.includes(value));
  }
}
