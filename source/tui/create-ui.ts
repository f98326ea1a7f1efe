import path from 'node:path';
import { BOARD_DEFAULTS, type Board } from '../model/board.ts';
import { plural } from '../text/numbers.ts';
import { finishGuide, offerBoard, openBoardAt } from './actions/boards.ts';
import { loadVisible } from './actions/loading.ts';
import { guideStep } from './state/lists.ts';
import { type Demo, type Host, initialState, type Size, Ui } from './state/state.ts';
import { ownInboxOf } from './views/inbox/state.ts';
import { VIEWS } from './views/index.ts';

export type BoardOptions = {
  /** The absolute path of `.agboard`, or undefined to offer a new board in `cwd`. */
  root: string | undefined;
  cwd: string;
  /** A demo's board is not remembered, and offers no guide. */
  demo?: Demo;
};

/** What is drawn behind the dialog that offers to create a board. */
function blankBoard(cwd: string): Board {
  const settings = { ...BOARD_DEFAULTS, name: path.basename(cwd) };
  return {
    root: '',
    settings,
    version: '',
    unlanded: new Set(),
    epics: new Map(),
    tasks: new Map(),
    open: new Map(),
    unreadable: new Map(),
    problems: [],
    hashOf: () => '',
  };
}

async function settle(ui: Ui): Promise<void> {
  const waiting = ownInboxOf(ui.state).filter(({ kind }) => kind === 'question' || kind === 'permission').length;
  const count = waiting > 0 ? `▲ ${plural(waiting, 'question')} · ` : '';
  ui.host.setTitle(`${count}${ui.state.board.settings.name} · agboard`);
  await loadVisible(ui);
  if (guideStep(ui.state.board) === 'finished' && !ui.state.dialog && !ui.pendingWrite) await finishGuide(ui);
}

/** The board, ready for its first frame. Throws if it can't be read. */
export async function createUi({ root, cwd, demo }: BoardOptions, size: Size, host: Host): Promise<Ui> {
  const ui = new Ui(initialState(VIEWS, blankBoard(cwd), size), host, settle);
  await (root ? openBoardAt(ui, root) : offerBoard(ui, cwd));
  await ui.run(() => ui.update({ demo }));
  return ui;
}
