import type { ReactElement } from 'react';
import { rowsOf, scrollNote } from '../components/panel.tsx';
import { useDispatch } from '../components/use-dispatch.ts';
import type { State } from '../state/state.ts';
import { pointAtHelp } from './actions.ts';
import { DialogPanel } from './dialog-panel.tsx';
import { helpPage } from './help-page.ts';
import type { Help } from './state.ts';

export function HelpDialog({ state, help }: { state: State; help: Help }): ReactElement {
  const dispatch = useDispatch();
  const { lines, area } = helpPage(state, help);
  const height = area.height - 2;
  const top = Math.min(help.top, lines.length - height);
  return (
    <DialogPanel
      size={state.size}
      y={Math.ceil((state.size.rows - 1 - area.height) / 2)}
      area={area}
      name={help.now ? 'Keys here' : 'All keys'}
      foot={scrollNote(top, lines.length - top - height)}
      rows={rowsOf(lines.slice(top, top + height))}
      onMouse={(mouse) => dispatch((ui) => pointAtHelp(ui, mouse))}
    />
  );
}
