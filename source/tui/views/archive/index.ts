// biome-ignore format: a table reads best with one row to a line

import { showView } from '../../actions/navigation.ts';
import type { KeyGroup } from '../../keys/binding.ts';
import { bind } from '../../keys/binding.ts';
import { isArchived } from '../../keys/task-keys.ts';
import { isInside } from '../../state/focus.ts';
import type { View } from '../../state/view.ts';
import { remove, restore } from './actions.ts';
import { ArchiveView } from './archive-view.tsx';
import { ARCHIVE_LIST } from './state.ts';

const KEYS: KeyGroup = {
  title: 'Archive',
  bindings: [
    bind('A', ['navigation'], 'Show the archive', (ui) => showView(ui, 'archive'), {
      hint: [11, 'A', 'archived', (state) => !isInside(state)],
    }),
    bind('r x', ['task'], 'Restore an archived task', restore, { when: isArchived, hint: [1, 'r', 'restore'] }),
    bind('D', ['task'], 'Delete it for good', remove, { when: isArchived, hint: [4, 'D', 'delete'] }),
  ],
};

export const archiveView: View = {
  name: 'archive',
  Component: ArchiveView,
  panes: [{ name: 'archive', keySets: ['navigation', 'task', 'cards'], list: ARCHIVE_LIST }],
  keys: KEYS,
  isFiltered: true,
};
