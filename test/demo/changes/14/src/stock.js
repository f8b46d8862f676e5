export function sell(stock, name, quantity) {
  return { ...stock, [name]: stock[name] - quantity };
}
