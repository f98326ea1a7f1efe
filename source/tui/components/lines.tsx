import { Box, type DOMElement, Text } from 'ink';
import { createContext, type ReactElement, type ReactNode, useContext, useLayoutEffect, useRef } from 'react';
import type { Ui } from '../state/state.ts';
import { type Patch, ScreenContext } from '../terminal/screen.ts';
import { pad } from '../text/line.ts';

/** The one component that puts text on the screen. Each line is made exactly `width` cells wide. */
export function Lines(patch: Patch): ReactElement {
  const { lines, width } = patch;
  const screen = useContext(ScreenContext);
  const element = useRef<DOMElement>(null);
  const fitted = lines.map((line) => pad(line, width));
  useLayoutEffect(() => {
    return element.current ? screen?.show(element.current, { ...patch, lines: fitted }) : undefined;
  });
  return (
    <Box ref={element} width={width} height={lines.length} flexShrink={0}>
      {!screen && <Text>{fitted.map((line) => line.map(({ text }) => text).join('')).join('\n')}</Text>}
    </Box>
  );
}

export function Overlay({ x, y, children }: { x: number; y: number; children: ReactNode }): ReactElement {
  return (
    <Box position="absolute" marginLeft={x} marginTop={y}>
      {children}
    </Box>
  );
}

export const UiContext = createContext<Ui | undefined>(undefined);

/** How a view hands a mouse event to an action. Everything else about a view follows from the state. */
export function useDispatch(): (action: (ui: Ui) => void) => void {
  const ui = useContext(UiContext);
  return (action) => ui && action(ui);
}
