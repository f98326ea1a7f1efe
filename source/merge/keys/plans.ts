// The frontmatter of EPIC.md and BOARD.md.
import type { BoardSettings } from '../../model/board.ts';
import type { Epic } from '../../model/epic.ts';
import { mergeOrder } from './lists.ts';
import { earlierTime, type Merged, mapSides, mergeKeys, type Sides } from './values.ts';

function mergeShared(sides: Sides<Epic | BoardSettings>, notes: string[]): Pick<Epic, 'createdAt' | 'priority'> {
  const priorities = mapSides(sides, (side) => side.priority);
  return {
    createdAt: earlierTime(mapSides(sides, (side) => side.createdAt)),
    priority: mergeOrder('priority', priorities, notes),
  };
}

export function mergeEpic(sides: Sides<Epic>): Merged<Epic> {
  const notes: string[] = [];
  const value = { ...sides.winner, ...mergeKeys(sides, ['name', 'color'], notes), ...mergeShared(sides, notes) };
  return { value, notes };
}

export function mergeSettings(sides: Sides<BoardSettings>): Merged<BoardSettings> {
  const notes: string[] = [];
  const epicOrders = mapSides(sides, (side) => side.epicOrder);
  const value = {
    ...sides.winner,
    ...mergeKeys(sides, ['id', 'name', 'worktrees', 'check', 'setup', 'review'], notes),
    ...mergeShared(sides, notes),
    epicOrder: mergeOrder('epicOrder', epicOrders, notes),
    nextTaskId: Math.max(sides.winner.nextTaskId ?? 0, sides.loser.nextTaskId ?? 0) || null,
  };
  return { value, notes };
}
