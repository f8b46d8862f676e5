const products = new Map([
  ['tea', { cents: 450, grams: 100 }],
  ['mug', { cents: 1200, grams: 400 }],
  ['kettle', { cents: 3900, grams: 1500 }],
]);

export function product(name) {
  const found = products.get(name);
  if (!found) throw new Error(`We do not sell "${name}".`);
  return found;
}
