import { Box } from 'ink';
import { type ReactElement, useCallback, useSyncExternalStore } from 'react';
import { UiContext } from './components/use-dispatch.ts';
import { Frame } from './frame/frame.tsx';
import { handleInput } from './keys/handle-input.ts';
import type { Ui } from './state/ui.ts';
import { type Screen, ScreenContext } from './terminal/screen.ts';
import { useInput } from './terminal/use-input.ts';

export function App({ ui, screen }: { ui: Ui; screen?: Screen }): ReactElement {
  const state = useSyncExternalStore(ui.subscribe, ui.snapshot);
  useInput(useCallback((input) => handleInput(ui, input), [ui]));
  return (
    <UiContext value={ui}>
      <ScreenContext value={screen}>
        {/* Out of the flow, the frame has no height, which leaves Ink's painter no cells to visit. */}
        <Box position={screen ? 'absolute' : 'relative'}>
          <Frame state={state} />
        </Box>
      </ScreenContext>
    </UiContext>
  );
}
