import { sum } from './cart.js';
import { shipsFree } from './coupons.js';

const CENTS_PER_KILO = 300;

export function shipping(cart, code) {
  return shipsFree(code) ? 0 : Math.ceil(sum(cart, 'grams') / 1000) * CENTS_PER_KILO;
}
