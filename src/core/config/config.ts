import type { FromSchema } from 'json-schema-to-ts';
import { Failure } from '../failure.js';
import { fileReader, isRecord } from '../schema.js';
import { quote } from '../text.js';
import { parseFile } from './files.js';
import { options } from './options.js';

export type Config = FromSchema<typeof options>;
export type Engine = Config['engine'];
export type Delivery = 'staged' | 'trunk';
export type Classification = 'types' | 'labels';

const readOptions = fileReader<Config>(options);
const readWtf = fileReader<{ delivery: Delivery; classification?: Classification }>({
  type: 'object',
  properties: {
    delivery: { enum: ['staged', 'trunk'], default: 'staged' },
    classification: { enum: ['types', 'labels'] },
  },
});

const FILE = '.plate';
const LATEST = { version: '1.2' };

/** JSON, or the YAML that PLATE's workflows also take, which needs no version. */
function parsePlate(text: string): unknown {
  if (!text.trim()) throw new Failure('input', `${FILE} is empty.`, 'Give it at least `{ "version": "1.2" }`.');
  const isYaml = /^\ufeff?(autonomy|engine|version):/m.test(text) && !/^\s*(\{|\/[/*])/.test(text);
  const value = parseFile(text, FILE, isYaml ? 'yaml' : 'json');
  if (!isYaml || !isRecord(value)) return value;
  const { version = LATEST.version } = value;
  return { ...value, version: typeof version === 'number' ? version.toFixed(1) : version };
}

/** PLATE allows other sections, so a setting under a mistaken heading would silently count for nothing. */
function refuseMisplaced(file: Record<string, unknown>): void {
  const { autonomy } = options.properties;
  for (const key of Object.keys(file)) {
    const section = ['autonomy', 'engine'].find((name) => name !== key && name === key.trim().toLowerCase());
    if (section) throw new Failure('input', `${FILE}: ${quote(key)} is not a section.`, `Write \`${section}\`.`);
    if (Object.hasOwn(autonomy.properties, key))
      throw new Failure('input', `${FILE}: ${quote(key)} is at the top level.`, 'Move it into `autonomy`.');
  }
}

function merged(under: unknown, over: unknown): unknown {
  if (!isRecord(under) || !isRecord(over)) return over === undefined ? under : over;
  const keys = new Set([...Object.keys(under), ...Object.keys(over)]);
  return Object.fromEntries([...keys].map((key) => [key, merged(under[key], over[key])]));
}

/** The file's `autonomy`, over that of each enabled extension in turn. */
function autonomyOf({ autonomy, extensions }: Record<string, unknown>): unknown {
  const installed = isRecord(extensions) && extensions.enabled !== false ? extensions.installed : undefined;
  const layers = Object.entries(isRecord(installed) ? installed : {}).flatMap(([id, extension]) => {
    if (!isRecord(extension) || extension.enabled === false || !isRecord(extension.config)) return [];
    const layer = extension.config.autonomy;
    readOptions({ ...LATEST, autonomy: layer }, `${FILE}, in the config of extension ${quote(id)}`);
    return [layer];
  });
  return [...layers, autonomy].reduce(merged);
}

/** Whether `.plate` has an `autonomy` section, its own or an extension's. */
export function hasAutonomy(text: string | undefined): boolean {
  const file = text === undefined ? undefined : parsePlate(text);
  return isRecord(file) && autonomyOf(file) !== undefined;
}

/** Reads `.plate`. With no file, every option has its default. */
export function parseConfig(text: string | undefined): Config {
  const file = text === undefined ? LATEST : parsePlate(text);
  if (!isRecord(file)) return readOptions(file, FILE);
  refuseMisplaced(file);
  return readOptions({ ...file, autonomy: autonomyOf(file) }, FILE);
}

/** What `.plate` itself says, before defaults: whether it has an `autonomy` section, and whether that sets `enabled`. */
export function statedAutonomy(text: string | undefined): 'absent' | 'present' | 'enabled' {
  if (text === undefined || !hasAutonomy(text)) return 'absent';
  const autonomy = autonomyOf(parsePlate(text) as Record<string, unknown>);
  return isRecord(autonomy) && autonomy.enabled === true ? 'enabled' : 'present';
}

/** Reads `.wtf/config.json`. */
export function parseWtf(text: string | undefined): ReturnType<typeof readWtf> {
  return readWtf(parseFile(text ?? '{}', '.wtf/config.json', 'json'), '.wtf/config.json');
}
