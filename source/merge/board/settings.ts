// What the boards of a merge say about themselves: their BOARD.md, and the IDs that they have used.

import { MarkdownFile } from '../../format/frontmatter/document.ts';
import { ifReadable } from '../../format/frontmatter/fault.ts';
import { readSettings } from '../../format/read.ts';
import { BOARD_FILE, type BoardSettings, countedId } from '../../model/board.ts';
import { type TextOf, type Tree, taskIdIn } from './snapshots.ts';

/** Leaves out a BOARD.md that can't be read. */
export function settingsOf(trees: Tree[], textOf: TextOf): BoardSettings[] {
  return trees.flatMap(
    (tree) => ifReadable(() => readSettings(new MarkdownFile(textOf(tree.get(BOARD_FILE)) ?? ''))) ?? [],
  );
}

/** `liveIds` are the highest IDs of boards on disk, which may have tasks that no commit has. */
export function highestId(liveIds: number[], trees: Tree[], settings: BoardSettings[]): number {
  return [
    ...liveIds,
    ...settings.map(({ nextTaskId }) => (nextTaskId ?? 1) - 1),
    ...trees.flatMap((tree) => [...tree.keys()].map((file) => taskIdIn(file) ?? 0)),
  ].reduce((highest, id) => Math.max(highest, countedId(id)), 0);
}
