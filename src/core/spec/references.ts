/** An issue that a body names. Only one elsewhere has a `repository`. */
export interface Reference {
  repository?: string;
  number: number;
}

const NAME = /([\w-]{1,39}\/[\w.-]{1,100})/.source;
const REFERENCE = new RegExp(
  `(?<![\\w/&])(?:https?://[\\w.:-]{1,100}/${NAME}/(?:issues|pull)/|${NAME}#|#|GH-)([1-9]\\d{0,8})\\b`,
  'gi',
);

/** Each `#12`, `owner/name#12` and issue address outside code spans. `home` is the repository that the text is in. */
export function allReferences(text: string, home?: string): Reference[] {
  return [...text.replace(/`[^`]*`/g, ' ').matchAll(REFERENCE)].map(([, linked, named, number]) => {
    const repository = linked ?? named;
    return {
      repository: repository?.toLowerCase() === home?.toLowerCase() ? undefined : repository,
      number: Number(number),
    };
  });
}

export function localNumbers(all: readonly Reference[]): number[] {
  return [...new Set(all.flatMap(({ repository, number }) => (repository ? [] : number)))];
}

/** The numbers of the references to this repository. */
export function references(text: string, home?: string): number[] {
  return localNumbers(allReferences(text, home));
}

export function nameOf({ repository = '', number }: Reference): string {
  return `${repository}#${number}`;
}

/** The references of the entries that begin with one, up to the first entry that does not. */
export function leadingReferences(entries: readonly string[], home?: string): Reference[] {
  const end = entries.findIndex(
    (entry) => !/^\W{0,4}(?:(?:epic|feature|trace|task) )?\S*(?:#|\/issues\/)\d/i.test(entry),
  );
  return entries.slice(0, end < 0 ? undefined : end).flatMap((entry) => allReferences(clauseOf(entry), home));
}

/** Up to where the sentence ends or turns to what this issue blocks. */
function clauseOf(text: string): string {
  return /^\W*(none|nothing|n\/a)\b/i.test(text) ? '' : (text.split(/\. |\b(?:un)?block(?:s|ing)\b/i)[0] ?? '');
}

/** The references that follow a phrase such as "Builds on": in its own entry, or else in the list beneath it. */
export function referencesAfter(entries: readonly string[], phrase: RegExp, home?: string): Reference[] {
  const starts = entries.flatMap((entry, index) => {
    const match = phrase.exec(entry);
    return match ? { index, rest: entry.slice(match.index + match[0].length) } : [];
  });
  return starts.flatMap(({ index, rest }, nth) =>
    /\w/.test(rest)
      ? allReferences(clauseOf(rest), home)
      : leadingReferences(entries.slice(index + 1, starts[nth + 1]?.index), home),
  );
}
