// A commit message from the board before and after.

import { MarkdownFile } from '../../format/frontmatter/document.ts';
import { ifReadable } from '../../format/frontmatter/fault.ts';
import { readTask } from '../../format/read.ts';
import { BOARD_FILE } from '../../model/board.ts';
import { LANE_NAMES, type Task } from '../../model/task.ts';
import { shorten } from '../../text/length.ts';
import { plural } from '../../text/numbers.ts';
import { itemOf, mainFileOf, type TextOf, type Tree, taskIdIn } from './snapshots.ts';

const SUBJECT_LENGTH = 72;

function verbFor(wasThere: boolean, isThere: boolean): string {
  if (wasThere === isThere) return 'Change';
  return isThere ? 'Add' : 'Remove';
}

// An ID gets no `#`, which hosting services turn into a link to something else.
function describeTask(id: number, verb: string, before: Task | undefined, after: Task | undefined): string {
  const title = (after ?? before)?.title;
  let action = `${verb} task ${id}`;
  if (before && after) {
    const kinds = new Set(after.history.slice(before.history.length).map(({ kind }) => kind ?? 'note'));
    if (before.archivedAt !== after.archivedAt) action = `${after.archivedAt ? 'Archive' : 'Restore'} task ${id}`;
    else if (before.taskStatus !== after.taskStatus) action = `Move task ${id} to ${LANE_NAMES[after.taskStatus]}`;
    else if (kinds.size > 0) action += ` (${[...kinds].join(', ')})`;
  }
  return title ? `${action}: ${title}` : action;
}

/** One line for each task, epic or other file among `files`. */
export function changeLines(files: string[], before: Tree, after: Tree, textOf: TextOf): string[] {
  const items = [...new Set(files.map((file) => itemOf(file) ?? file))];
  return items
    .sort((left, right) => (taskIdIn(left) ?? 0) - (taskIdIn(right) ?? 0))
    .map((item) => {
      const id = taskIdIn(item);
      const isEpic = itemOf(`${item}/`) === item && !id;
      const file = id || isEpic ? mainFileOf(item) : item;
      const verb = verbFor(before.has(file), after.has(file));
      if (!id) return `${verb} ${isEpic ? item.replace('epics/', 'epic ') : file}`;
      const [old, current] = [before, after].map((tree) =>
        ifReadable(() => readTask(id, new MarkdownFile(textOf(tree.get(file)) ?? '')).task),
      );
      return describeTask(id, verb, old, current);
    });
}

export function commitMessage(changes: string[], subject?: string): string {
  const [only = ''] = changes;
  const short = `Board: ${only.charAt(0).toLowerCase()}${only.slice(1)}`;
  if (subject === undefined && changes.length === 1 && short.length <= SUBJECT_LENGTH) return short;
  const summary = changes.includes(`Add ${BOARD_FILE}`) ? 'Board: start' : `Board: ${plural(changes.length, 'change')}`;
  const list = changes.map((change) => `- ${change}`).join('\n');
  return `${subject ?? (changes.length === 1 ? shorten(short, SUBJECT_LENGTH) : summary)}\n\n${list}`;
}
