import type { Ui } from '../../state/ui.ts';
import type { Pane } from '../../state/view.ts';
import { typeInNote } from './answering.ts';
import { scrollItem } from './scrolling.ts';
import { INBOX_LIST } from './state.ts';

const turnPage = (ui: Ui, lines: number): void => scrollItem(ui, Math.trunc(lines / 2));

export const INBOX: Pane = {
  name: 'inbox',
  keySets: ['navigation', 'task'],
  list: INBOX_LIST,
  turnPage,
  type: typeInNote,
};

export const ANSWER: Pane = {
  name: 'answer',
  keySets: [],
  list: INBOX_LIST,
  showsItem: true,
  isField: true,
  turnPage,
  type: typeInNote,
};
