export const BABYSIT_MARKER = '<!-- plate-pr-babysit -->';

const KEYS_KEPT = 400;
const LINES_KEPT = 30;
const BLOCK = /^<!-- plate:babysat ([\w+/=]+) -->\r?$/m;

/** What our comment on a pull request remembers. Only writers can edit it, and deleting it starts afresh. */
export interface Babysat {
  /** The agent's runs on the pull request, and our commits of suggestions. Each has a lifetime cap. */
  repairs: number;
  commits: number;
  /** Remarks that a commit of ours addressed. If a person reopens one, it stays open. */
  done: string[];
  /** Remarks that the agent has had its one try at. */
  tried: string[];
  /** The last repair could not start, so other pull requests go first. */
  stalled?: boolean;
  /** Sentences on what has been done. */
  history: string[];
}

export const NOT_BABYSAT: Babysat = { repairs: 0, commits: 0, done: [], tried: [], history: [] };

export function recordBlock(record: Babysat): string {
  const { done, tried, history } = record;
  const kept = { done: done.slice(-KEYS_KEPT), tried: tried.slice(-KEYS_KEPT), history: history.slice(-LINES_KEPT) };
  return `<!-- plate:babysat ${Buffer.from(JSON.stringify({ ...record, ...kept })).toString('base64')} -->`;
}

/** PLATE's own comment has the marker too, but no record. It is left alone. */
export function isBabysitComment(body: string): boolean {
  return body.startsWith(BABYSIT_MARKER) && body.includes('<!-- plate:babysat ');
}

/** Undefined if an edit has damaged it. */
export function readRecord(body: string): Babysat | undefined {
  try {
    const record = JSON.parse(Buffer.from(BLOCK.exec(body)?.[1] ?? '', 'base64').toString()) as Babysat;
    const sound =
      [record.repairs, record.commits].every(Number.isInteger) &&
      [record.done, record.tried, record.history].every(Array.isArray);
    return sound ? record : undefined;
  } catch {
    return undefined;
  }
}

/** What one of our commits did. Its trailers let a tick finish what another began, if that died after the push. */
export interface Pushed {
  by: 'suggestions' | 'repair';
  /** The remarks that it addressed, and the others that the agent was shown. */
  done: string[];
  tried: string[];
}

export function trailersOf(pull: number, { by, done, tried }: Pushed): string {
  return [
    `Babysit-${pull}: ${by}`,
    ...done.map((key) => `Addresses: ${key}`),
    ...tried.map((key) => `Considers: ${key}`),
  ].join('\n');
}

/** Another pull request may hold the same commit, so the trailers name theirs. */
export function pushedIn(pull: number, message: string): Pushed | undefined {
  const values = (name: string): string[] =>
    [...message.matchAll(new RegExp(`^${name}: (\\w+)$`, 'gm'))].map(([, value = '']) => value);
  const [by] = values(`Babysit-${pull}`);
  return by === 'suggestions' || by === 'repair'
    ? { by, done: values('Addresses'), tried: values('Considers') }
    : undefined;
}

/** What our last push did that the record lacks. A push is a repair, suggestions, or both in that order. */
export function unrecorded(
  { number, commits }: { number: number; commits: readonly { message: string }[] },
  { done, tried }: Babysat,
): Pushed[] {
  return commits
    .flatMap(({ message }) => pushedIn(number, message) ?? [])
    .slice(-2)
    .filter(
      (pushed) => pushed.done.some((key) => !done.includes(key)) || pushed.tried.some((key) => !tried.includes(key)),
    );
}

export function withPushed(record: Babysat, { by, done, tried }: Pushed, sentence: string): Babysat {
  return {
    ...record,
    repairs: record.repairs + Number(by === 'repair'),
    commits: record.commits + Number(by === 'suggestions'),
    done: [...record.done, ...done],
    tried: [...record.tried, ...tried],
    history: [...record.history, sentence],
  };
}
