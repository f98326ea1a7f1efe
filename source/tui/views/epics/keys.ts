// biome-ignore format: a table reads best with one row to a line

import { openSelected } from '../../actions/navigation.ts';
import type { KeyGroup } from '../../keys/binding.ts';
import { bind } from '../../keys/binding.ts';
import { addEpic, editEpic, hasEpic, removeEpic, reorderEpic } from './actions.ts';
import { EPICS, MEMBERS, PLAN, stepPane } from './panes.ts';

export const EPIC_KEYS: KeyGroup = {
  title: 'Epics',
  bindings: [
    bind('n', [EPICS, PLAN], 'Add an epic', addEpic, { opensField: true, hint: [3, 'n', 'new epic'] }),
    bind('i', [EPICS, PLAN], 'Edit its name, colour and plan', editEpic, {
      opensField: true,
      when: hasEpic,
      hint: [4, 'i', 'edit'],
    }),
    bind('J K', [EPICS], 'Move it down or up in the order of work', reorderEpic, {
      when: hasEpic,
      hint: [5, 'J/K', 'order'],
    }),
    bind('D', [EPICS, PLAN], 'Delete it, if it has no tasks', removeEpic, { when: hasEpic }),
    bind('enter', [EPICS], 'Go to its tasks', openSelected, { hint: [2, '⏎', 'open', hasEpic] }),
    bind('h l left right', [EPICS, MEMBERS, PLAN], 'The pane on the left or right', stepPane, {
      hint: [6, 'h/l', 'pane'],
    }),
  ],
};
