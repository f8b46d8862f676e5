export function sell(stock, name, quantity) {
  const left = stock[name] ?? 0;
  if (quantity > left) throw new Error(`Only ${left} left.`);
  return { ...stock, [name]: left - quantity };
}
