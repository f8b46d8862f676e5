import { explain, Failure } from '../failure.js';
import { LEDGER_REF } from '../places.js';
import { TOLERANCES } from '../risk/levels.js';
import { reader } from '../schema.js';
import { digest } from '../text.js';
import { emptyLedger, type Ledger } from './ledger.js';

const BEGIN = '<!-- plate:ledger:begin -->';
const END = '<!-- plate:ledger:end -->';

const amount = { type: 'number', minimum: 0 };
const text = { type: 'string' };
export const shaSchema = { type: 'string', pattern: '^[0-9a-f]{40}$', title: 'a git object id' };

function record(required: Record<string, object>, optional: Record<string, object> = {}): object {
  return { type: 'object', required: Object.keys(required), properties: { ...required, ...optional } };
}

function table(value: object): object {
  return { type: 'object', additionalProperties: value };
}

export const usageSchema = record({ tokens: amount, usd: amount });
const owner = record({
  host: { enum: ['workflow', 'step', 'cli'] },
  run: amount,
  attempt: amount,
  place: text,
  pid: amount,
});
export const holdSchema = record({
  id: { type: 'string', pattern: '^[\\w-]+$' },
  kind: text,
  issue: amount,
  owner,
  tokens: amount,
  usd: amount,
  at: text,
  deadline: text,
  base: shaSchema,
  on: text,
});
const saved = record({ head: shaSchema, tree: shaSchema, base: shaSchema, on: text }, { replaces: shaSchema });
export const repairSchema = record(
  { head: shaSchema, top: shaSchema, base: shaSchema, on: text, why: text, keys: { type: 'array', items: text } },
  { notes: shaSchema },
);

const integer = { type: 'integer', minimum: 0 };
const numbers = { type: 'array', items: integer };
const outline = record(
  { families: { ...table(integer), propertyNames: { pattern: '^\\d+$' } }, alone: numbers },
  {
    authors: { type: 'array', items: text },
    past: record({ at: text, issues: numbers, branches: { type: 'array', items: text } }),
  },
);

const readLedger = reader<Ledger & { seal?: string }>(
  record(
    {
      format: { const: 1 },
      revision: amount,
      identities: { type: 'array', items: text },
      spend: table(usageSchema),
      earlier: usageSchema,
      holds: table(holdSchema),
      epics: table(
        record({}, { risk: { enum: TOLERANCES }, approval: record({ by: text, at: text, outside: table(text) }) }),
      ),
      items: table(
        record(
          { epic: amount, attempts: amount, tokens: amount },
          { tolerance: { enum: TOLERANCES }, saved, repair: repairSchema, dossier: shaSchema, discarded: shaSchema },
        ),
      ),
      commands: table(record({ at: text })),
      refusals: table(record({ until: text })),
      looks: amount,
    },
    {
      pulls: table(record({}, { told: { type: 'array', items: text }, queued: shaSchema })),
      lease: record({ owner, until: text }),
      discussion: amount,
      outline,
      created: table(integer),
      procedures: table(
        record(
          {},
          {
            slot: text,
            current: record({ key: text, at: text, opened: { type: 'array' } }, { risk: { enum: TOLERANCES } }),
          },
        ),
      ),
      drafts: table(record({ at: text, round: amount, numbers: { type: 'array', items: amount } })),
      errands: table(record({ at: text, attempts: amount, tokens: amount, usd: amount }, { answer: shaSchema })),
    },
  ),
);

/** JSON with nothing in it that could end a code fence or open a comment. Its `seal` shows an edit; it is no signature. */
export function formatLedger(ledger: Ledger): string {
  const whole = { ...emptyLedger(), ...ledger };
  return JSON.stringify({ ...whole, seal: digest(whole) }).replace(/[<`]/g, (mark) =>
    mark === '<' ? '\\u003c' : '\\u0060',
  );
}

/** Nothing new starts until a writer has seen why. */
export function inDoubt(ledger: Ledger, doubt: string): Ledger {
  return { ...ledger, paused: { by: 'plate', doubt } };
}

export function parseLedger(json: string, source: string): Ledger {
  let newer = false;
  try {
    const value = JSON.parse(json) as { format?: number } | null;
    newer = (value?.format ?? 0) > 1;
    const { seal, ...ledger } = readLedger(value, 'ledger');
    return seal === undefined || seal === digest(ledger)
      ? ledger
      : inDoubt(ledger, `the ledger in ${source} was edited by hand`);
  } catch (error) {
    if (newer)
      throw new Failure('input', `The ledger in ${source} was written by a newer release.`, 'Upgrade plate/autonomy.');
    throw new Failure(
      'input',
      `The ledger in ${source} cannot be read (${explain(error)}).`,
      source === LEDGER_REF
        ? `Delete that copy with \`git push origin :${LEDGER_REF}\`. The other is then used; with neither, spend and approvals start from nothing.`
        : `It is the only copy, since ${LEDGER_REF} is gone. Mend it from the Discussion's edit history. If you delete the Discussion, spend and approvals start from nothing.`,
    );
  }
}

/** The copy at the end of the Discussion. What serves only the next tick stays out of it, so that it changes only with its content. */
export function ledgerBlock(ledger: Ledger): string {
  const json = formatLedger({
    ...ledger,
    lease: undefined,
    discussion: undefined,
    outline: undefined,
    created: undefined,
    revision: 0,
  });
  return [BEGIN, '<details><summary>Ledger</summary>', '', '```json', json, '```', '', '</details>', END].join('\n');
}

/** The JSON of a body's ledger block, if it has one. */
export function findLedgerBlock(body: string): string | undefined {
  const lines = body.split(/\r?\n/);
  const begin = lines.lastIndexOf(BEGIN);
  return begin < 0 ? undefined : (/```json\n(.*?)\n```/s.exec(lines.slice(begin).join('\n'))?.[1] ?? '');
}
