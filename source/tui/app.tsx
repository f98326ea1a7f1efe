import { Box, useStdin } from 'ink';
import { type ReactElement, useCallback, useLayoutEffect, useSyncExternalStore } from 'react';
import { Lines, UiContext } from './components/lines.tsx';
import { DetailPane } from './detail.tsx';
import { FormDialog, HelpDialog, MenuDialog } from './dialogs/dialogs.tsx';
import { Banner, FilterBar, Footer, NoticeBar } from './frame/bars.tsx';
import { Header } from './frame/header.tsx';
import { handleInput } from './keys/handle-input.ts';
import { viewOf } from './state/focus.ts';
import { bodyArea, MINIMUM_SIZE, panesOf } from './state/layout.ts';
import type { State, Ui } from './state/state.ts';
import { type Input, PASTE_END, PASTE_START, parseInput, patienceFor } from './terminal/parse-input.ts';
import { type Screen, ScreenContext } from './terminal/screen.ts';
import { paragraph } from './text/wrap.ts';

/** Ink's `useInput` and `usePaste` in one, with the mouse as well. */
function useInput(onInput: (input: Input) => void): void {
  const { stdin } = useStdin();
  useLayoutEffect(() => {
    let pending = '';
    /** The end of an unfinished paste. Only this is searched, or a long paste would be read again for each chunk. */
    let pasteTail = '';
    let timer: NodeJS.Timeout | undefined;
    const read = (data: string, isFinal = false): void => {
      clearTimeout(timer);
      const goesOn = pasteTail !== '' && !isFinal && !(pasteTail + data).includes(PASTE_END);
      const { inputs, rest } = goesOn ? { inputs: [], rest: pending + data } : parseInput(pending + data, isFinal);
      const isInPaste = goesOn || rest.startsWith(PASTE_START);
      pasteTail = isInPaste ? (goesOn ? pasteTail + data : rest).slice(-PASTE_END.length) : '';
      pending = rest;
      if (rest) timer = setTimeout(() => read('', true), patienceFor(isInPaste ? PASTE_START : rest));
      for (const input of inputs) onInput(input);
    };
    stdin.setEncoding('utf8');
    stdin.on('data', read);
    return () => {
      clearTimeout(timer);
      stdin.off('data', read);
    };
  }, [stdin, onInput]);
}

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

/** The whole screen, as a function of the state. */
export function Frame({ state }: { state: State }): ReactElement {
  const { size, dialog } = state;
  if (size.columns < MINIMUM_SIZE.columns || size.rows < MINIMUM_SIZE.rows) {
    const text = `The board needs a window of ${MINIMUM_SIZE.columns}×${MINIMUM_SIZE.rows} or more.`;
    return <Lines width={size.columns} lines={paragraph(text, size.columns)} />;
  }
  const { main, detail } = panesOf(state);
  const { Component } = viewOf(state);
  return (
    <Box flexDirection="column" width={size.columns} height={size.rows} flexShrink={0}>
      <Header state={state} />
      <Banner state={state} />
      <Box height={bodyArea(state).height}>
        {/* Hidden rather than removed, so that its lists are scrolled as before on coming back. */}
        <Box display={main ? 'flex' : 'none'}>
          <Component state={state} area={main ?? bodyArea(state)} />
        </Box>
        {detail && <DetailPane state={state} area={detail} />}
      </Box>
      <FilterBar state={state} />
      <Footer state={state} />
      {dialog?.kind === 'form' && <FormDialog state={state} form={dialog} />}
      {dialog?.kind === 'menu' && <MenuDialog state={state} menu={dialog} />}
      {dialog?.kind === 'help' && <HelpDialog state={state} help={dialog} />}
      <NoticeBar state={state} />
    </Box>
  );
}
