/** What is left of `items` once each of `others` has taken away one equal. */
export function less(items: readonly string[], others: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const other of others) counts.set(other, (counts.get(other) ?? 0) + 1);
  return items.filter((item) => {
    const count = counts.get(item) ?? 0;
    counts.set(item, count - 1);
    return count <= 0;
  });
}

export function within(items: readonly string[], others: readonly string[]): boolean {
  return less(items, others).length === 0;
}
