// A task, an epic or the settings as the text of its file: an existing file with the least change, or a new one.
import { isDeepStrictEqual } from 'node:util';
import { BOARD_DEFAULTS, type BoardSettings, type Epic, type EpicFields, epicDefaults } from '../model/board.ts';
import { TASK_KEYS } from '../model/fields.ts';
import { pick } from '../model/records.ts';
import { STATE_KEYS, TASK_DEFAULTS, type Task } from '../model/task.ts';
import { MarkdownFile, type Values } from './frontmatter/document.ts';
import { formatInline } from './frontmatter/format.ts';
import { rewriteFile } from './frontmatter/rewrite.ts';
import { epicNameFrom, readEpic, readSettings, readTask, sizeLimitOf } from './read.ts';

/** `onFile` is what an existing file holds. */
function taskFieldsBefore(task: Task, onFile: ReturnType<typeof readTask>): Values {
  const stateOf = (each: Task): Values => pick(each, [...STATE_KEYS, 'assignee', 'review', 'archivedAt']);
  return {
    ...pick(onFile.task, TASK_KEYS),
    // Reading ignores a state key that the lane rules out. A move could make it count again, so the move rewrites it.
    ...(!isDeepStrictEqual(stateOf(task), stateOf(onFile.task)) && pick(onFile.stored, STATE_KEYS)),
    // A title that was read from the body's heading is written down before the body, and so the heading, changes.
    ...(task.body !== onFile.task.body && { title: onFile.stored.title }),
  };
}

/**
 * Every command appends to the history, just above this comment. Where git takes one task for another and has no
 * merge driver, the comment differs right beside that change, so git stops rather than blend the two.
 */
function newTaskFile({ uid }: Task): MarkdownFile {
  const id = formatInline(uid);
  return new MarkdownFile(
    uid === null ? '' : `---\nuid: ${id}\n# ${id}: this line stops git from blending two tasks\n---\n`,
  );
}

export function renderTask(task: Task, file?: MarkdownFile): string {
  // A new file spells out the two keys that people most often change by hand.
  const before = file
    ? taskFieldsBefore(task, readTask(task.id, file))
    : { ...TASK_DEFAULTS, uid: task.uid, assignee: null, taskStatus: null };
  return rewriteFile(file ?? newTaskFile(task), {
    before,
    after: pick(task, TASK_KEYS),
    body: task.body,
    sizeLimit: sizeLimitOf(task),
    isRight: (result) => isDeepStrictEqual(readTask(task.id, result).task, task),
  });
}

export function renderEpic(epic: Epic, file = new MarkdownFile('')): string {
  const { epic: old, stored } = readEpic(epic.id, file);
  const keys = Object.keys(epicDefaults(epic.id)) as Array<keyof EpicFields>;
  return rewriteFile(file, {
    before: {
      ...pick(old, keys),
      ...(epic.body !== old.body && { name: stored.name || epicNameFrom(epic.id, epic.body) }),
      ...(old.priorityError && !epic.priorityError && { priority: null }),
    },
    after: pick(epic, keys),
    body: epic.body,
    isRight: (result) => isDeepStrictEqual(readEpic(epic.id, result).epic, epic),
  });
}

export function renderSettings(settings: BoardSettings, file?: MarkdownFile, body: string = file?.body ?? ''): string {
  return rewriteFile(file ?? new MarkdownFile(''), {
    before: file ? readSettings(file) : BOARD_DEFAULTS,
    after: pick(settings, Object.keys(BOARD_DEFAULTS) as Array<keyof BoardSettings>),
    body,
    isRight: (result) => isDeepStrictEqual(readSettings(result), settings),
  });
}
