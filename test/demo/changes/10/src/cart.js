import { product } from './catalog.js';

/** A cart maps product names to quantities. */
export function sum(cart, field) {
  return Object.entries(cart).reduce((total, [name, quantity]) => total + product(name)[field] * quantity, 0);
}

export const subtotal = (cart) => sum(cart, 'cents');
