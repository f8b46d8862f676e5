import * as z from 'zod';
import type { World } from '../../app/connect.js';

export interface Call {
  world: World;
  /** Aborts when the client cancels or leaves. */
  signal: AbortSignal;
  doing: (phrase: string) => void;
}

export interface Arguments {
  repo?: string | null;
  dry_run?: boolean;
}

export interface Tool {
  name: string;
  title: string;
  description: string;
  /** One that `changes` may merge or close. One that `reads` is given a world that cannot write. */
  effect: 'reads' | 'adds' | 'changes';
  input: z.ZodType<Arguments>;
  output: z.ZodType;
  run: (call: Call, args: never) => Promise<object>;
}

interface Definition<Shape extends z.ZodRawShape, Output extends z.ZodType> extends Omit<
  Tool,
  'input' | 'output' | 'run'
> {
  input: Shape;
  output: Output;
  /** Loads the engine itself, so that listing the tools does not. */
  run: (call: Call, args: z.output<z.ZodObject<Shape>>) => Promise<z.output<Output> & object>;
}

const repo = z.string().nullish().describe('owner/name. Optional; it must be the repository that this server serves.');

/** An unknown argument is refused: a misspelt `dry_run` must not start real work, nor a `risk` seem to be honoured. */
export function tool<Shape extends z.ZodRawShape, Output extends z.ZodType>(
  definition: Definition<Shape, Output>,
): Tool {
  return { ...definition, input: z.strictObject({ ...definition.input, repo }) as z.ZodType<Arguments> };
}
