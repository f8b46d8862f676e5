/** The first line of a comment, issue or Discussion that the engine must find again. Anyone can type one, so check the author too. */
export function marker(key: string): string {
  return `<!-- plate:${key} -->`;
}

export function markerKey(body: string): string | undefined {
  return /^\uFEFF?<!-- plate:([\w-]+) -->/.exec(body)?.[1];
}
