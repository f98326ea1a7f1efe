export function newSession() {
  return { user: null, cart: [] };
}

export function addToCart(session, item, count = 1) {
  return { ...session, cart: [...session.cart, { ...item, count }] };
}

export function logOut(session) {
  return { ...session, user: null };
}

/** The number on the cart's icon. */
export function badge({ cart }) {
  const count = cart.reduce((sum, line) => sum + line.count, 0);
  return count === 0 ? '' : String(count);
}
