import { createContext, useContext } from 'react';
import type { Ui } from '../state/ui.ts';

export const UiContext = createContext<Ui | undefined>(undefined);

/** How a view hands a mouse event to an action. Everything else about a view follows from the state. */
export function useDispatch(): (action: (ui: Ui) => void) => void {
  const ui = useContext(UiContext);
  return (action) => ui && action(ui);
}
