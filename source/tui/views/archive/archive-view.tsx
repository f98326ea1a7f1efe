import type { ReactElement } from 'react';
import { LANE_NAMES } from '../../../model/task.ts';
import { ListPanel } from '../../components/list-panel.tsx';
import { age } from '../../content/badges.ts';
import { inside } from '../../state/layout.ts';
import type { ViewProps } from '../../state/view.ts';
import { muted, span, spread } from '../../text/line.ts';
import { ARCHIVE_LIST } from './state.ts';

export function ArchiveView({ state, area }: ViewProps): ReactElement {
  return (
    <ListPanel
      state={state}
      list={ARCHIVE_LIST}
      area={area}
      name="Archive"
      empty={
        state.filter.text ? 'No archived task matches.' : 'Nothing is archived.\n\nPress x on a card to put it here.'
      }
      lines={(task, isSelected) => [
        spread(
          [muted(`${task.id} `.padStart(3)), span(task.title, { bold: isSelected })],
          [muted(`${LANE_NAMES[task.taskStatus]} ${age(task.archivedAt, state.now).padStart(4)}`)],
          inside(area).width,
        ),
      ]}
    />
  );
}
