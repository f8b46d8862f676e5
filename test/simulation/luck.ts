import { createHash } from 'node:crypto';
import { present } from '../fixtures/present.js';

/**
 * Chance that depends on the seed, on what is asked and on how often that has been asked, but not on the order of
 * different questions. So requests that race each other meet the same faults in a replay.
 */
export class Luck {
  private readonly asked = new Map<string, number>();
  /** How often each fault has struck. */
  readonly struck: Record<string, number> = {};
  /** Scales every fault's odds. At 0, the faults have stopped. */
  strength = 1;
  /** If set, only these faults strike, and with these odds. */
  focus?: Record<string, number>;

  constructor(
    private readonly seed: number,
    private readonly say: (sentence: string) => void,
  ) {}

  private roll(question: string): number {
    const times = (this.asked.get(question) ?? 0) + 1;
    this.asked.set(question, times);
    return createHash('sha1').update(`${this.seed} ${question} ${times}`).digest().readUInt32BE() / 2 ** 32;
  }

  pick<T>(question: string, all: readonly T[]): T {
    return present(all[Math.floor(this.roll(question) * all.length)]);
  }

  /** One of the faults, each with its odds, or usually none. */
  fault<Name extends string>(where: string, odds: Partial<Record<Name, number>>): Name | undefined {
    let left = this.roll(where);
    const chanceOf = (name: string) => (this.focus ? this.focus[name] : odds[name as Name]) ?? 0;
    const name = Object.keys(odds).find((one) => (left -= chanceOf(one) * this.strength) < 0);
    if (name) this.note(name, where);
    return name as Name | undefined;
  }

  note(name: string, where: string): void {
    this.struck[name] = (this.struck[name] ?? 0) + 1;
    this.say(`! ${name}: ${where}`);
  }
}
