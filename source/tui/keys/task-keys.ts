import { markAll, toggleMark } from '../actions/navigation.ts';
import { addTask, attach, comment, editTasks, setOwner } from '../actions/task-forms.ts';
import { archive, moveSideways, openInEditor, reorder, selectedFile, toggleCondition } from '../actions/tasks.ts';
import { undoLast } from '../actions/undo.ts';
import { openTask, visibleStop } from '../detail.tsx';
import { DETAIL, focusOf, selectedProblem, targetTasks } from '../state/focus.ts';
import type { KeyGroup, State } from '../state/state.ts';
import { bind } from './binding.ts';

export const hasTask = (state: State): boolean => targetTasks(state).length > 0;
export const isArchived = (state: State): boolean => Boolean(targetTasks(state)[0]?.archivedAt);
export const isLive = (state: State): boolean => hasTask(state) && !isArchived(state);
export const isBroken = (state: State): boolean => selectedProblem(state) !== undefined;
const isCard = (state: State): boolean => hasTask(state) && state.view !== 'inbox';
const isMovable = (state: State): boolean => isLive(state) && state.view === 'board';
const isAmongCards = (state: State): boolean => focusOf(state).keySets.includes('cards') && state.view !== 'archive';
const isOnCondition = (state: State): boolean => visibleStop(state)?.conditionId !== undefined;
const isOnLink = (state: State): boolean => visibleStop(state)?.taskId !== undefined;

// biome-ignore format: a table reads best with one row to a line
export const TASK_KEYS: KeyGroup = { title: 'Tasks', bindings: [
  bind('n', ['task'], 'Add a task', addTask, { opensField: true, hint: [3, 'n', 'new', isAmongCards] }),
  bind('i', ['task'], 'Edit its fields, conditions and description', editTasks, { brief: ['i', 'Edit it'], opensField: true, when: isLive, hint: [5, 'i', 'edit', isCard] }),
  bind('e', ['navigation'], 'Open its file in your editor', openInEditor, { brief: ['e', 'Open it in your editor'], when: (state) => selectedFile(state) !== undefined, hint: [1, 'e', 'mend in your editor', isBroken] }),
  bind('H L', ['task'], 'Move it to the lane on the left or right', moveSideways, { brief: ['H/L', 'Move it to another lane'], when: isLive, hint: [4, 'H/L', 'move', isMovable] }),
  bind('J K', ['cards'], 'Move it down or up in the order of work', reorder, { brief: ['J/K', 'Move it down or up'], when: isLive, hint: [5, 'J/K', 'order'] }),
  bind('c', ['task'], 'Comment', (ui) => comment(ui), { opensField: true, when: isLive, hint: [8, 'c', 'comment'] }),
  bind('space', [DETAIL], 'In an opened task: tick the condition, or untick it', toggleCondition, { when: isOnCondition, hint: [2, 'space', 'tick'] }),
  bind('enter', [DETAIL], 'In an opened task: follow the dependency', (ui) => openTask(ui, visibleStop(ui.state)?.taskId ?? 0), { when: isOnLink, hint: [2, '⏎', 'follow'] }),
  bind('O', ['task'], 'Set its owner', setOwner, { opensField: true, when: isLive }),
  bind('f', ['task'], 'Attach a file', attach, { opensField: true, when: isLive }),
  bind('space', ['cards'], 'Mark it, so that one action applies to several', toggleMark, { isUseful: hasTask, hint: [10, 'space', 'mark', hasTask] }),
  bind('*', ['cards'], 'Mark the whole list', markAll, { isUseful: hasTask }),
  bind('x', ['task'], 'Archive it', archive, { when: isLive, hint: [9, 'x', 'archive', isCard] }),
  bind('u', ['navigation'], 'Undo your last change. After a landing, revert it', undoLast, { brief: ['u', 'Undo your last change'], hint: [4.2, 'u', 'undo'] }),
] };
