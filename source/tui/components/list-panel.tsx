import { type ReactElement, useRef } from 'react';
import { pointAtList } from '../actions/navigation.ts';
import { DETAIL, paneFocus, selectedIndex, viewPane } from '../state/focus.ts';
import type { Area, Item, List, State } from '../state/state.ts';
import { bold, type Line } from '../text/line.ts';
import { useDispatch } from './lines.tsx';
import { emptyRows, Panel, panelTitle, type Row, rowsOf, scrollNote, selectedRow } from './panel.tsx';

type Props<Each extends Item> = {
  state: State;
  list: List<Each>;
  area: Area;
  name: string;
  /** Stands in for the name and the count. */
  title?: Line | undefined;
  aside?: Line;
  empty: string;
  /** Shows its selection even while another list has the focus. */
  keepsSelection?: boolean;
  onTitleClick?: ((x: number) => void) | undefined;
  lines: (item: Each, isSelected: boolean) => Line[];
  /** Headings and spacing above an item. `previous` is missing for the first one in sight. */
  lead?: (item: Each, previous: Each | undefined) => Line[];
};

/** The first item in sight: as before if the selection fits, and with no room wasted after the last item. */
function firstVisible(
  before: number,
  selected: number,
  count: number,
  fits: (from: number, to: number) => boolean,
): number {
  let top = Math.min(before, selected);
  if (!fits(top, selected)) {
    top = selected;
    while (top > 0 && fits(top - 1, selected)) top--;
  }
  while (top > 0 && fits(top - 1, count - 1)) top--;
  return top;
}

/** A scrolling list with a selection. Only the items in sight are turned into lines. */
export function ListPanel<Each extends Item>(props: Props<Each>): ReactElement {
  const { state, list, area, lines, lead } = props;
  const items = list.items(state);
  const dispatch = useDispatch();
  const top = useRef(0);
  const height = area.height - 2;
  const selected = selectedIndex(state, list);
  const pane = viewPane(state);
  const isFocused = pane.list === list && !pane.showsItem && paneFocus(state) !== DETAIL;
  const showsSelection = pane.list === list || props.keepsSelection === true;

  const drawn = new Map<number, Row[]>();
  const draw = (item: Each, index: number): Row[] => {
    const isSelected = showsSelection && index === selected;
    const rows = lines(item, isSelected).map((line) => (isSelected ? selectedRow(line, isFocused) : { line }));
    const isMarked = typeof item.id === 'number' && state.marked.has(item.id);
    return isMarked ? rows.map((row) => ({ ...row, mark: [bold(isSelected ? '█' : '+', 'code')] })) : rows;
  };
  const rowsAt = (index: number, isFirst: boolean): Row[] => {
    const item = items[index];
    if (!item) return [];
    const rows = drawn.get(index) ?? draw(item, index);
    drawn.set(index, rows);
    return [...rowsOf(lead?.(item, isFirst ? undefined : items[index - 1]) ?? []), ...rows];
  };
  top.current = firstVisible(top.current, selected, items.length, (from, to) => {
    if (to - from >= height) return false;
    let used = 0;
    for (let index = from; index <= to && used <= height; index++) used += rowsAt(index, index === from).length;
    return used <= height;
  });

  const rows: Row[] = [];
  const owners: number[] = [];
  let end = top.current;
  for (; end < items.length; end++) {
    const next = rowsAt(end, end === top.current);
    // The start of an item is worth showing, but not its heading alone.
    if (rows.length + next.length - (drawn.get(end)?.length ?? 0) >= height) break;
    rows.push(...next);
    owners.push(...next.map(() => end));
    if (rows.length > height) break;
  }
  return (
    <Panel
      area={area}
      title={props.title ?? panelTitle(props.name, isFocused, items.length)}
      aside={props.aside ?? []}
      foot={state.notice ? [] : scrollNote(top.current, items.length - end)}
      rows={items.length > 0 ? rows : emptyRows(props.empty, area)}
      isFocused={isFocused}
      onMouse={(mouse) => {
        if (props.onTitleClick && mouse.y < 0 && mouse.action === 'click') props.onTitleClick(mouse.x);
        else dispatch((ui) => pointAtList(ui, list, mouse, owners[mouse.y]));
      }}
    />
  );
}
