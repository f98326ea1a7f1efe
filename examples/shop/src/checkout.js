// All amounts are whole cents.
import { percentOff } from './coupons.js';

export function goodsTotal(cart, codes = []) {
  const full = cart.reduce((sum, line) => sum + line.cents * line.count, 0);
  return Math.round(full * (1 - percentOff(codes) / 100));
}

export function taxOn(goods) {
  return Math.round(goods * 0.08);
}

export function shippingFor(goods) {
  return goods === 0 ? 0 : 495;
}

export function orderTotal(cart, codes) {
  const goods = goodsTotal(cart, codes);
  return goods + taxOn(goods) + shippingFor(goods);
}
