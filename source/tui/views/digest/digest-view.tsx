import type { ReactElement } from 'react';
import type { DigestSection } from '../../../model/team/digest.ts';
import { EMPTY_DIGEST } from '../../../model/team/digest.ts';
import { widthOf } from '../../../text/width.ts';
import { ListPanel } from '../../components/list-panel.tsx';
import { panelTitle } from '../../components/panel.tsx';
import { ago, quiet } from '../../content/badges.ts';
import { sectionHeading } from '../../content/task-page.ts';
import { paneFocus } from '../../state/focus.ts';
import { inside, isNarrow } from '../../state/layout.ts';
import type { ViewProps } from '../../state/view.ts';
import { bold, gap, join, type Line, lineWidth, muted, pad, type Span, span } from '../../text/line.ts';
import { hang, limitLines, paragraph } from '../../text/wrap.ts';
import { DIGEST_LIST, type DigestItem, digestState } from './state.ts';

const MARKS: Record<DigestSection['key'], Span> = {
  landable: span('◆', 'attention'),
  doubtful: bold('!', 'danger'),
  approvable: span('◆', 'attention'),
  stuck: span('▲', 'attention'),
  landed: span('✓', 'good'),
  finished: span('✓', 'good'),
};
/** The titles of the first rows decide the width of the column. */
const MEASURED_ROWS = 100;

export function DigestView({ state, area }: ViewProps): ReactElement {
  const { digest, absence } = digestState.of(state);
  const { width, height } = inside(area);
  const measured = DIGEST_LIST.items(state).slice(0, MEASURED_ROWS);
  const ids = Math.max(0, ...measured.map(({ taskId }) => String(taskId ?? '').length));
  const titles = Math.min(Math.floor(width * 0.45), Math.max(0, ...measured.map(({ title }) => widthOf(title))));
  const lines = ({ section, taskId, title, note }: DigestItem, isSelected: boolean): Line[] => {
    const start = [MARKS[section.key], muted(` ${String(taskId ?? '').padStart(ids)} `)];
    const name = [span(title, { bold: isSelected })];
    const said = note.slice(0, 400);
    const beside = [...start, ...pad(name, titles), gap(2), muted(said)];
    if (!said || lineWidth(beside) <= width) return [said ? beside : [...start, ...name]];
    // Why a task is stuck is the point of its row, so a note that doesn't fit goes below.
    const room = width - lineWidth(start);
    return hang(start, [name, ...limitLines(paragraph(said, room, 'muted'), 2, room)]);
  };
  const lead = ({ section }: DigestItem, previous: DigestItem | undefined): Line[] => {
    if (previous?.section === section) return [];
    const above = height >= 14 && previous ? [[]] : [];
    return [...above, sectionHeading(section.heading, width, String(section.rows.length))];
  };
  const name = absence ? 'While you were away' : 'The last 24 hours';
  const cost = digest?.costUsd ?? null;
  return (
    <ListPanel
      state={state}
      list={DIGEST_LIST}
      area={area}
      name={name}
      title={panelTitle(name, paneFocus(state).list === DIGEST_LIST)}
      aside={join([
        quiet(absence && !isNarrow(area) ? `since ${ago(absence, state.now)}` : ''),
        cost === null ? [] : [bold(`$${cost.toFixed(2)}`)],
      ])}
      empty={EMPTY_DIGEST}
      lead={lead}
      lines={lines}
    />
  );
}
