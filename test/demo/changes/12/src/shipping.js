import { sum } from './cart.js';

const CENTS_PER_KILO = 300;

export function shipping(cart) {
  return Math.ceil(sum(cart, 'grams') / 1000) * CENTS_PER_KILO;
}
