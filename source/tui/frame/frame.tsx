import { Box } from 'ink';
import type { ReactElement } from 'react';
import { Lines } from '../components/lines.tsx';
import { DetailPane } from '../detail/detail-pane.tsx';
import { FormDialog } from '../dialogs/form-dialog.tsx';
import { HelpDialog } from '../dialogs/help-dialog.tsx';
import { MenuDialog } from '../dialogs/menu-dialog.tsx';
import { viewOf } from '../state/focus.ts';
import { bodyArea, MINIMUM_SIZE, panesOf } from '../state/layout.ts';
import type { State } from '../state/state.ts';
import { paragraph } from '../text/wrap.ts';
import { Banner, FilterBar, Footer, NoticeBar } from './bars.tsx';
import { Header } from './header.tsx';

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
