import { Cron } from 'croner';
import { explain, Failure } from '../failure.js';
import { remembered } from '../remember.js';
import { quote } from '../text.js';
import { after, DAY, type Instant, MINUTE } from '../time.js';

const NAMED = new Map([
  ['hourly', '0 * * * *'],
  ['nightly', '0 0 * * *'],
  ['daily', '0 0 * * *'],
  ['weekly', '0 0 * * 1'],
  ['monthly', '0 0 1 * *'],
  ['quarterly', '0 0 1 1,4,7,10 *'],
]);
const ALLOWED = `Allowed: manual, ${[...NAMED.keys()].join(', ')}, or a cron line of five fields.`;
/** The longest gap between two slots: 29 February, across a century. */
const LONGEST_GAP = 8 * 366 * DAY;

export interface Cadence {
  /** As it is shown: a name, or the cron line. */
  name: string;
  /** Absent when it is manual. */
  cron?: string;
  timezone: string;
}

const clockOf = remembered(
  // Loading a zone's rules is slow, and UTC has none.
  ({ cron = '', timezone }: Cadence) => new Cron(cron, timezone === 'UTC' ? { utcOffset: 0 } : { timezone }),
);

/** Node takes more abbreviations than these, but not as people mean them: BST is Dhaka, and EST has no summer time. */
const UNCLEAR_ZONE = /^(?!UTC|GMT|[CEMW]ET)[A-Z]{3}$/i;

function zoneOf(name: string, source: string): string {
  const refuse = (why: string): Failure =>
    new Failure(
      'input',
      `${source}: \`timezone\` is ${quote(name, 60)}${why}.`,
      'Allowed: a name such as Europe/Oslo.',
    );
  if (UNCLEAR_ZONE.test(name)) throw refuse(', an abbreviation');
  try {
    return name === 'UTC' ? name : new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone;
  } catch {
    throw refuse('');
  }
}

export function parseCadence(text: string, timezone: string, source: string): Cadence {
  const name = text.trim().toLowerCase().replace(/\s+/g, ' ');
  const cron = name === 'manual' ? undefined : (NAMED.get(name) ?? name);
  const cadence = { name, cron, timezone: zoneOf(timezone.trim(), source) };
  if (cron !== name) return cadence;
  const refuse = (why: string): Failure =>
    new Failure('input', `${source}: \`cadence\` is ${quote(text, 60)}${why}.`, ALLOWED);
  // croner would also take seconds, a date, and a `?` that stands for the time of parsing.
  if (!/^[\w*,/#-]+( [\w*,/#-]+){4}$/.test(cron)) throw refuse('');
  let first: Instant | undefined;
  try {
    first = slotAfter(cadence, after('2024-01-01'));
  } catch (error) {
    throw refuse(`: ${quote(explain(error).replace('CronPattern: ', ''))}`);
  }
  if (!first) throw refuse(', which never comes');
  return cadence;
}

export function isNamed({ name }: Cadence): boolean {
  return NAMED.has(name);
}

/** The first slot after a time. A local time that a change of clocks repeats is one slot, and one that it skips comes late. */
export function slotAfter(cadence: Cadence, time: Instant): Instant | undefined {
  if (cadence.cron === undefined) return undefined;
  // From the second pass of a repeated hour, croner answers with slots of the first pass.
  for (let from = time; ; from = after(from, 15 * MINUTE)) {
    const slot = clockOf(cadence).nextRun(new Date(from))?.toISOString();
    if (slot === undefined || slot > time) return slot;
  }
}

/** The latest slot that is not after `now`. */
export function slotAt(cadence: Cadence, now: Instant): Instant | undefined {
  const within = (minutes: number): Instant | undefined => {
    const slot = slotAfter(cadence, after(now, -minutes * MINUTE));
    return slot !== undefined && slot <= now ? slot : undefined;
  };
  let [tooFew, enough] = [0, LONGEST_GAP / MINUTE];
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (within(middle)) enough = middle;
    else tooFew = middle;
  }
  return within(enough);
}
