import JSON5 from 'json5';
import type { FromSchema } from 'json-schema-to-ts';
import { explain, Failure } from '../failure.js';
import { reader } from '../schema.js';
import { options } from './options.js';

export type Config = FromSchema<typeof options>;
export type Engine = Config['engine'];
export type Delivery = 'staged' | 'trunk';
export type Classification = 'types' | 'labels';

const readOptions = reader<Config>(options);
const readWtf = reader<{ delivery: Delivery; classification?: Classification }>({
  type: 'object',
  properties: {
    delivery: { enum: ['staged', 'trunk'], default: 'staged' },
    classification: { enum: ['types', 'labels'] },
  },
});

/** JSON5, so that a byte-order mark, a comment or a trailing comma changes nothing. */
function parse(text: string, file: string): unknown {
  try {
    return JSON5.parse(text);
  } catch (error) {
    const cause = explain(error)
      .replace('JSON5: ', '')
      .replace(/ at (\d+):(\d+)$/, ' at line $1, column $2');
    throw new Failure('input', `${file} is not valid JSON: ${cause}.`, 'Correct it on the default branch.');
  }
}

/** Reads `.plate`. With no file, every option has its default. */
export function parseConfig(text: string | undefined): Config {
  return readOptions(text === undefined ? { version: '1.2' } : parse(text, '.plate'), '.plate');
}

/** Reads `.wtf/config.json`. */
export function parseWtf(text: string | undefined): ReturnType<typeof readWtf> {
  return readWtf(parse(text ?? '{}', '.wtf/config.json'), '.wtf/config.json');
}
