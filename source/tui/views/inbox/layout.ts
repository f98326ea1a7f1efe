import { clamp } from '../../state/clamp.ts';
import type { Area } from '../../state/layout.ts';
import { bodyArea } from '../../state/layout.ts';
import type { State } from '../../state/state.ts';
import { inboxOf } from './state.ts';

const INBOX_BESIDE_FROM = 110;

/** The list is beside the item on a wide screen, above it on others, and left out on a very short one. */
export function inboxPanes(state: State): { list?: Area; item: Area; isBeside: boolean } {
  const { width, height } = bodyArea(state);
  if (width >= INBOX_BESIDE_FROM) {
    const listWidth = Math.floor(width / 3);
    return { list: { width: listWidth, height }, item: { width: width - listWidth, height }, isBeside: true };
  }
  if (height < 16) return { item: { width, height }, isBeside: false };
  const listHeight = 2 + clamp(inboxOf(state).length, 1, Math.floor(height / 5));
  return { list: { width, height: listHeight }, item: { width, height: height - listHeight }, isBeside: false };
}
