// The task IDs that a board file names: a task's `dependsOn`, or the `priority` of an epic or the board.

import { MarkdownFile } from '../../format/frontmatter/document.ts';
import { ifReadable } from '../../format/frontmatter/fault.ts';
import { readEpic, readSettings, readTask } from '../../format/read.ts';
import { renderEpic, renderSettings, renderTask } from '../../format/render.ts';
import { BOARD_FILE } from '../../model/board.ts';
import { isTaskFile } from '../file/kinds.ts';

/** From an old ID to a new one. Null drops the reference. */
export type NewIds = ReadonlyMap<number, number | null>;

type References = { ids: number[]; replace: (follow: (ids: number[]) => number[]) => string };

function referencesIn(name: string, text: string): References {
  const file = new MarkdownFile(text);
  if (isTaskFile(name)) {
    const { task } = readTask(0, file);
    const { dependsOn, draftFor } = task;
    return {
      ids: dependsOn,
      replace: (follow) => renderTask({ ...task, dependsOn: follow(dependsOn), draftFor: follow(draftFor) }, file),
    };
  }
  if (name === BOARD_FILE) {
    const settings = readSettings(file);
    return {
      ids: settings.priority,
      replace: (follow) => renderSettings({ ...settings, priority: follow(settings.priority) }, file),
    };
  }
  const { epic } = readEpic(name.split('/')[1] ?? '', file);
  return { ids: epic.priority, replace: (follow) => renderEpic({ ...epic, priority: follow(epic.priority) }, file) };
}

/** Rewrites the task IDs that a file names. With `since`, an earlier version, IDs that it already named stay. */
export function followIds(name: string, text: string, newIds: NewIds, since = ''): string {
  if (newIds.size === 0) return text;
  const followed = ifReadable(() => {
    const { ids, replace } = referencesIn(name, text);
    const older = new Set(since ? referencesIn(name, since).ids : []);
    const follows = (id: number): boolean => newIds.has(id) && !older.has(id);
    if (!ids.some(follows)) return text;
    return replace((list) => [...new Set(list.flatMap((id) => (follows(id) ? (newIds.get(id) ?? []) : id)))]);
  });
  return followed ?? text;
}
