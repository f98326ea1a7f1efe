import type { ReactElement } from 'react';
import { rowsOf, scrollNote, selectedRow } from '../components/panel.tsx';
import { useDispatch } from '../components/use-dispatch.ts';
import { quiet } from '../content/badges.ts';
import { dialogArea, inside } from '../state/layout.ts';
import type { State } from '../state/state.ts';
import { bold, cut, type Line, lineWidth, span, spread } from '../text/line.ts';
import { markdownLines } from '../text/markdown.ts';
import { limitLines, paragraph } from '../text/wrap.ts';
import { pointAtMenu } from './actions.ts';
import { DialogPanel } from './dialog-panel.tsx';
import type { Menu } from './state.ts';

export function MenuDialog({ state, menu }: { state: State; menu: Menu }): ReactElement {
  const dispatch = useDispatch();
  const most = dialogArea(state);
  const { width, height } = inside(most);
  const margin: Line[] = height >= 16 ? [[]] : [];
  const text = menu.isMarkdown ? markdownLines(menu.text, width) : paragraph(menu.text, width);
  const textRoom = height - 2 * margin.length - Math.min(3, menu.items.length) - 1;
  const above = [...margin, ...(menu.text ? [...limitLines(text, textRoom, width), []] : [])];
  const room = height - above.length - margin.length;
  const top = Math.max(0, menu.index - room + 1);
  const items = menu.items.slice(top, top + room).map(({ key, label, detail = '' }, index) => {
    const isSelected = top + index === menu.index;
    const name = [bold(key ? `${key} ` : '', 'accent'), span(label, { bold: isSelected })];
    const line = spread(name, cut(quiet(detail), width - lineWidth(name) - 2), width);
    return isSelected ? selectedRow(line) : { line };
  });
  const rows = [...rowsOf(above), ...items, ...rowsOf(margin)];
  const area = { width: most.width, height: rows.length + 2 };
  return (
    <DialogPanel
      size={state.size}
      y={Math.floor((state.size.rows - 1 - area.height) / 3)}
      area={area}
      name={menu.title}
      foot={scrollNote(top, menu.items.length - top - room)}
      rows={rows}
      onMouse={(mouse) => dispatch((ui) => pointAtMenu(ui, mouse, top + mouse.y - above.length))}
    />
  );
}
