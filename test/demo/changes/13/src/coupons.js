import { subtotal } from './cart.js';

const coupons = new Map([
  ['TENOFF', { percent: 10 }],
  ['SHIPFREE', { freeShipping: true }],
]);

export function discount(cart, code) {
  return Math.round((subtotal(cart) * (coupons.get(code)?.percent ?? 0)) / 100);
}

export const shipsFree = (code) => coupons.get(code)?.freeShipping === true;
