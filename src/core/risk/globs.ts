import picomatch from 'picomatch';

/** Tests paths from the repository's root, in any case. A pattern that matches a folder matches all that is in it. */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  const globs = patterns
    .map((pattern) => pattern.replace(/^\.?\/|\/$/g, '') || '**')
    .flatMap((pattern) => [pattern, `${pattern}/**`]);
  // The `s` flag lets a wildcard cross a newline in a file's name.
  const matches = picomatch(globs, { dot: true, flags: 'is' });
  return (path) => matches(path);
}
