import type { TaskSummary } from '../../model/summary.ts';
import { LANES } from '../../model/task.ts';
import { archiveOf, type BrokenCard, type EpicItem, epicsOf, type InboxItem, inboxOf, lanesOf } from './lists.ts';
import type { ItemId, ListName, State } from './state.ts';
import { within } from './within.ts';

export function itemsOf(state: State, list: ListName): ReadonlyArray<{ id: ItemId }> {
  switch (list) {
    case 'inbox':
      return inboxOf(state);
    case 'epics':
      return epicsOf(state.board);
    case 'members':
      return selectedEpic(state)?.members ?? [];
    case 'activity':
      return state.activity;
    case 'archive':
      return archiveOf(state);
    default:
      return lanesOf(state)[list];
  }
}

export function activeList({ view, lane, epicPane }: State): ListName {
  if (view === 'board') return lane;
  return view === 'epics' && epicPane === 'members' ? 'members' : view;
}

export function selectedIndex(state: State, list: ListName): number {
  const items = itemsOf(state, list);
  const { id, index } = state.cursors[list] ?? { id: undefined, index: 0 };
  const found = items[index]?.id === id ? index : items.findIndex((item) => item.id === id);
  return found >= 0 ? found : within(index, 0, items.length - 1);
}

export function selectIndex(state: State, list: ListName, wanted: number): Pick<State, 'cursors'> {
  const items = itemsOf(state, list);
  const index = within(wanted, 0, items.length - 1);
  return { cursors: { ...state.cursors, [list]: { id: items[index]?.id, index } } };
}

/** Selects the item if the list has it. */
export function selectId(state: State, list: ListName, id: ItemId): Pick<State, 'cursors'> {
  const index = itemsOf(state, list).findIndex((item) => item.id === id);
  return selectIndex(state, list, index >= 0 ? index : selectedIndex(state, list));
}

/** Selects the card in whichever lane has it. */
export function selectCard(state: State, id: ItemId | undefined): Partial<State> {
  const lanes = lanesOf(state);
  const lane = LANES.find((each) => lanes[each].some((card) => card.id === id));
  return lane && id !== undefined ? { lane, ...selectId(state, lane, id) } : {};
}

export function selectedCardId(state: State): ItemId | undefined {
  return lanesOf(state)[state.lane][selectedIndex(state, state.lane)]?.id;
}

export function selectedEpic(state: State): EpicItem | undefined {
  return epicsOf(state.board)[selectedIndex(state, 'epics')];
}

export function selectedInboxItem(state: State): InboxItem | undefined {
  return state.view === 'inbox' ? inboxOf(state)[selectedIndex(state, 'inbox')] : undefined;
}

export function selectedBrokenCard(state: State): BrokenCard | undefined {
  const reading = state.opened.at(-1);
  if (reading) {
    const problem = state.board.unreadable.get(reading.id);
    return problem && { id: reading.id, problem };
  }
  const card = state.view === 'board' ? lanesOf(state)[state.lane][selectedIndex(state, state.lane)] : undefined;
  return card && 'problem' in card ? card : undefined;
}

/** The opened task, or else the one under the selection. */
export function selectedTask(state: State): TaskSummary | undefined {
  const list = activeList(state);
  const index = selectedIndex(state, list);
  const listed = list === 'activity' ? state.activity[index]?.taskId : itemsOf(state, list)[index]?.id;
  const id = state.opened.at(-1)?.id ?? listed;
  return typeof id === 'number' ? state.board.tasks.get(id) : undefined;
}

/** What an action applies to: the marked tasks, or else the selected one. */
export function targetTasks(state: State): TaskSummary[] {
  const marked = state.opened.length > 0 ? [] : [...state.marked].flatMap((id) => state.board.tasks.get(id) ?? []);
  const selected = selectedTask(state);
  return marked.length > 0 || !selected ? marked : [selected];
}
