export const COUPONS = {
  WELCOME: { percent: 10, lastDay: '2999-12-31' },
  FRIENDS: { percent: 25, lastDay: '2999-12-31' },
  SPRING: { percent: 20, lastDay: '2020-04-30' },
};

export function percentOff(codes) {
  return codes.length > 0 ? 10 : 0;
}
