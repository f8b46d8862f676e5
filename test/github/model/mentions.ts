import type { Item } from './issues.js';

const MENTION = /(?<![\w/])(?:([\w.-]+\/[\w.-]+)?#|https?:\/\/[^/\s]+\/([\w.-]+\/[\w.-]+)\/(?:issues|pull)\/)(\d+)\b/g;

/** What cross-references an item, in a body or a comment. Unlike on GitHub, a mention that is edited away is forgotten. */
export function mentionsOf(target: Item): Item[] {
  const names = (source: Item, text: string) =>
    text.includes(String(target.number)) &&
    [...text.matchAll(MENTION)].some(
      ([, short, linked, number]) =>
        Number(number) === target.number &&
        (short ?? linked ?? source.repo.fullName).toLowerCase() === target.repo.fullName.toLowerCase(),
    );
  return [...target.repo.world.repositories.values()]
    .flatMap((repo) => [...repo.items.values()])
    .filter((source) => source !== target && [source, ...source.comments].some(({ body }) => names(source, body)));
}
