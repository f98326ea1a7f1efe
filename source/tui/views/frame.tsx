import { Box } from 'ink';
import type { ReactElement } from 'react';
import { Lines } from '../components/lines.tsx';
import { bodyArea, MINIMUM_SIZE, panesOf } from '../state/layout.ts';
import type { State } from '../state/state.ts';
import { paragraph } from '../text/wrap.ts';
import { ActivityView } from './activity-view.tsx';
import { ArchiveView } from './archive-view.tsx';
import { Banner, FilterBar, Footer, NoticeBar } from './bars.tsx';
import { BoardView } from './board-view.tsx';
import { DetailView } from './detail-view.tsx';
import { EpicsView } from './epics-view.tsx';
import { FormDialog } from './form-dialog.tsx';
import { Header } from './header.tsx';
import { HelpDialog } from './help-dialog.tsx';
import { InboxView } from './inbox-view.tsx';
import { MenuDialog } from './menu-dialog.tsx';

const VIEWS = { board: BoardView, inbox: InboxView, epics: EpicsView, activity: ActivityView, archive: ArchiveView };

/** The whole screen, as a function of the state. */
export function Frame({ state }: { state: State }): ReactElement {
  const { size, dialog } = state;
  if (size.columns < MINIMUM_SIZE.columns || size.rows < MINIMUM_SIZE.rows) {
    const text = `The board needs a window of ${MINIMUM_SIZE.columns}×${MINIMUM_SIZE.rows} or more.`;
    return <Lines width={size.columns} lines={paragraph(text, size.columns)} />;
  }
  const { main, detail } = panesOf(state);
  const View = VIEWS[state.view];
  return (
    <Box flexDirection="column" width={size.columns} height={size.rows} flexShrink={0}>
      <Header state={state} />
      <Banner state={state} />
      <Box height={bodyArea(state).height}>
        {/* Hidden rather than removed, so that its lists are scrolled as before on coming back. */}
        <Box display={main ? 'flex' : 'none'}>
          <View state={state} area={main ?? bodyArea(state)} />
        </Box>
        {detail && <DetailView state={state} area={detail} />}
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
