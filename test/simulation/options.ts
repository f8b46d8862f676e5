import { Command, InvalidArgumentError } from 'commander';
import { availableParallelism } from 'node:os';

export interface Options {
  kills?: boolean;
  slow?: boolean;
  focus?: Record<string, number>;
  seed?: number;
  seeds?: number;
  from: number;
  jobs: number;
}

const atLeast = (least: number) => (text: string) => {
  if (!/^\d+$/.test(text) || Number(text) < least)
    throw new InvalidArgumentError(`Give a whole number from ${least}, in digits only.`);
  return Number(text);
};

function addFocus(text: string, focus: Options['focus']): Options['focus'] {
  const [, name, odds] = /^\s*(\S.*?)\s*=\s*(\d*\.?\d+)\s*$/.exec(text) ?? [];
  if (!name || Number(odds) > 1) throw new InvalidArgumentError("Give odds from 0 to 1, as in 'lost reply=0.2'.");
  return { ...focus, [name]: Number(odds) };
}

/** A mistyped argument is refused: a run of no histories, or with no faults, would pass. */
export const command = () =>
  new Command('npm run simulate --')
    .option('--seeds <count>', 'play this many histories (default: 100, or every point of --kills)', atLeast(1))
    .option('--from <seed>', 'the first of them', atLeast(0), 1)
    .option('--seed <seed>', 'replay one history, with its log', atLeast(0))
    .option('--kills', "history N is the demo's Epic, with the tick killed at its Nth write")
    .option('--focus <fault=odds>', 'leave only this fault; may be repeated', addFocus)
    .option('--slow', 'start every git, test and agent process for real')
    .option('--jobs <count>', 'histories at a time', atLeast(1), availableParallelism());

/** The focused faults that never struck, so that the run says nothing about them. */
export function missed({ focus = {} }: Options, struck: Record<string, number>): string[] {
  return Object.keys(focus).filter((name) => focus[name] && !struck[name]);
}
