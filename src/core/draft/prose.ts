import { oneLine } from '../text.js';

/** A word that GitHub would act on or format: a mention, a reference, an address, markup or an emoji's name. */
const ACTIVE = /[@#<>[\]*_`\\~|$&]|:\/\/|\bwww\.|\bGH-\d|:[\w+-]+:/i;

/** One line that can open no comment, even for a reader that ignores code spans. */
export function flat(text: string): string {
  return oneLine(text, Infinity).replaceAll('<!--', '<! --');
}

/** An agent's sentence as Markdown that is only text. Active words become code spans, so the rest stays readable. */
export function prose(text: string): string {
  const inert = (word: string): string => {
    if (!ACTIVE.test(word)) return word;
    const [, core = '', end = ''] = /^(.*[^.,;!?]|.)(.*)$/.exec(word.replaceAll('`', '')) ?? [];
    return core && `\`${core}\`${end}`;
  };
  return flat(text).split(' ').map(inert).filter(Boolean).join(' ');
}

/** A name that stands between double quotes in a Trace Plan. */
export function unquoted(text: string): string {
  return prose(text.replace(/["“”„]/g, "'"));
}

/** A line of Gherkin, which cannot close its fence. */
export function gherkinLine(text: string): string {
  return flat(text).replace(/([`~])\1{2,}/g, '$1');
}
