import type { ReactElement } from 'react';
import { emptyRows, Panel, panelTitle, scrollNote, selectedRow } from '../components/panel.tsx';
import { useDispatch } from '../components/use-dispatch.ts';
import { clamp } from '../state/clamp.ts';
import { type Area, inside } from '../state/layout.ts';
import { selectedTask } from '../state/selection.ts';
import type { State } from '../state/state.ts';
import { pointAtDetail } from './actions.ts';
import { detailPage } from './page.ts';

export function DetailPane({ state, area }: { state: State; area: Area }): ReactElement {
  const dispatch = useDispatch();
  const reading = state.opened.at(-1);
  const task = selectedTask(state);
  const { lines, stops } = detailPage(state);
  const { height } = inside(area);
  const top = clamp(reading?.top ?? 0, 0, lines.length - height);
  const stop = reading && stops[reading.stop];
  const rows = lines.slice(top, top + height).map((line, index) => {
    const isSelected = stop && top + index >= stop.from && top + index < stop.to;
    return isSelected ? selectedRow(line) : { line };
  });
  const id = reading?.id ?? task?.id;
  const empty = reading ? 'This task is gone.\n\nEsc goes back.' : 'The selected task shows here.';
  return (
    <Panel
      area={area}
      title={panelTitle(id ? `Task ${id}` : 'Detail', reading !== undefined)}
      foot={scrollNote(top, lines.length - top - height)}
      rows={task || lines.length > 0 ? rows : emptyRows(empty, area)}
      isFocused={reading !== undefined}
      onMouse={(mouse) => dispatch((ui) => pointAtDetail(ui, mouse, top + mouse.y))}
    />
  );
}
