import type { ReactElement } from 'react';
import { Overlay } from '../components/overlay.tsx';
import { Panel, type PanelProps, panelTitle } from '../components/panel.tsx';
import type { Size } from '../state/state.ts';

type Props = Omit<PanelProps, 'title' | 'isFocused' | 'isModal'> & { name: string; size: Size; y: number };

/** A panel over everything else, centred between the sides of a window of that `size`. */
export function DialogPanel({ name, size, y, ...panel }: Props): ReactElement {
  return (
    <Overlay x={Math.floor((size.columns - panel.area.width) / 2)} y={y}>
      <Panel {...panel} title={panelTitle(name, true)} isFocused isModal />
    </Overlay>
  );
}
