/** Whether a file or folder is in the repository. */
export type Exists = (path: string) => boolean;

const LINK = /\]\(([^()\s#?]{1,300})(?:[#?][^()\s]{0,300})?(?: "[^"\n]{0,300}")?\)/g;
const SPAN = /`([\p{L}\p{N}_./-]{1,300})`/gu;
const FILE_OR_FOLDER = /(\.[a-z]\w{0,8}|\/)$/i;
/** Built or installed, and so in no tree. */
const UNTRACKED = /(^|\/)(node_modules|dist|build|out|target|coverage)\//;

/** Where a link on the page at `from` leads, if that is within the repository. */
function resolved(link: string, from: string): string[] {
  const root = 'https://repository.invalid/root/';
  try {
    const { href } = link.startsWith('/') ? new URL(`.${link}`, root) : new URL(link, root + from);
    return href.startsWith(root) && href !== root ? [decodeURIComponent(href.slice(root.length))] : [];
  } catch {
    return [];
  }
}

/** Paths in code spans. */
export function spannedPaths(text: string): string[] {
  return [...text.matchAll(SPAN)]
    .map(([, path = '']) => path.replace(/^\.\//, ''))
    .filter((path) => path.includes('/') && !/^(\/|\.\.)/.test(path) && FILE_OR_FOLDER.test(path));
}

/**
 * The files that a page at `from` cites and the repository lacks. A code span counts only under a folder that exists,
 * since `owner/name.js` may be no path at all.
 */
export function deadPaths(text: string, from: string, exists: Exists): string[] {
  const linked = [...text.matchAll(LINK)]
    .map(([, link = '']) => link)
    .filter((link) => !link.startsWith('//') && FILE_OR_FOLDER.test(link))
    .flatMap((link) => resolved(link, from));
  const spanned = spannedPaths(text).filter((path) => exists(path.split('/')[0] ?? ''));
  return [...new Set([...linked, ...spanned])].filter(
    (path) => !UNTRACKED.test(path) && !exists(path.replace(/\/$/, '')),
  );
}
