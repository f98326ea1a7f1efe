import { Box } from 'ink';
import type { ReactElement, ReactNode } from 'react';

export function Overlay({ x, y, children }: { x: number; y: number; children: ReactNode }): ReactElement {
  return (
    <Box position="absolute" marginLeft={x} marginTop={y}>
      {children}
    </Box>
  );
}
