// The single rows around the view: banner, filter, notice and footer.

import type { ReactElement } from 'react';
import { FILTER_STATES } from '../../model/filter.ts';
import { plural } from '../../text/numbers.ts';
import { Lines, Overlay } from '../components/lines.tsx';
import { footerHints } from '../keys/key-table.ts';
import { hasFilterBar } from '../state/layout.ts';
import { type GuideStep, guideStep } from '../state/lists.ts';
import type { Notice, State } from '../state/state.ts';
import { layOutField } from '../text/field.ts';
import { bold, cut, firstFitting, gap, join, type Line, lineWidth, muted, pad, span } from '../text/line.ts';
import { hang, limitLines, paragraph } from '../text/wrap.ts';
import { demoBanner } from './demo-banner.ts';

type Props = { state: State };

const GUIDE: Record<GuideStep, [label: string, long: string, short: string]> = {
  move: ['Guide 1/2', 'Press L to move the first card to the next lane.', 'L moves the card'],
  answer: ['Guide 2/2', 'An agent has a question. Press a, a digit, then Enter.', 'a answers'],
  finished: ['Guide', 'That is all there is to it.', 'All done'],
};
const MAX_NOTICE_LINES = 8;
const NOTICE_MARKS = { good: '✓', danger: '✗', attention: '▲', muted: '·' };

export function Banner({ state }: Props): ReactElement | null {
  const width = state.size.columns;
  if (state.lostFiles.length > 0) {
    const wordings = [
      `Git took away uncommitted changes to ${plural(state.lostFiles.length, 'file')}`,
      'Git took changes',
    ];
    const lines = wordings.map((text) => [bold(` ▲ ${text}`, 'attention'), muted(' · U recovers them')]);
    return <Lines width={width} lines={[firstFitting(lines, width)]} />;
  }
  const step = guideStep(state.board);
  if (!step) return state.demo ? <Lines width={width} lines={[demoBanner(state)]} /> : null;
  const [label, ...wordings] = GUIDE[step];
  const lines = wordings.map((text) => [bold(` ${label} `, 'code'), span(text), muted(' · S ends it')]);
  return <Lines width={width} lines={[firstFitting(lines, width)]} />;
}

export function FilterBar({ state }: Props): ReactElement | null {
  if (!hasFilterBar(state)) return null;
  const width = state.size.columns;
  const { rows, caret } = layOutField(state.filter, width - 4, 1);
  const { text } = state.filter;
  const help = /(^|\s)is:\S*$/.test(text)
    ? FILTER_STATES.join(' ')
    : text
      ? ''
      : 'text  #12  body:  epic:  label:  owner:  is:';
  return (
    <Lines
      width={width}
      lines={[
        [bold(' / ', 'accent'), span(rows[0]?.text ?? ''), gap(2), muted(state.isFiltering ? help : 'Esc clears')],
      ]}
      caret={state.isFiltering ? { x: caret.x + 3, y: 0 } : undefined}
    />
  );
}

/** Lies over the bottom border, so that nothing moves when it comes and goes. */
export function NoticeBar({ state }: Props): ReactElement | null {
  const { size, outage, stray } = state;
  const notice: Notice | undefined =
    state.notice ?? stray?.refusal ?? (outage ? { text: outage, tone: 'danger' } : undefined);
  if (!notice) return null;
  const room = size.columns - 8;
  const text = limitLines(
    paragraph(notice.text, room, notice.tone === 'danger' ? 'danger' : undefined),
    MAX_NOTICE_LINES - (stray ? 2 : 0),
    room,
  );
  const typed = stray?.field.text && layOutField(stray.field, room - 2, 1).rows[0]?.text;
  if (stray) text.push([bold('Typing is ignored until Esc.', 'attention')], ...(typed ? [[muted(`› ${typed}`)]] : []));
  const lines = hang([bold(` ${NOTICE_MARKS[notice.tone]} `, notice.tone)], text);
  return (
    <Overlay x={2} y={size.rows - (hasFilterBar(state) ? 2 : 1) - lines.length}>
      <Lines width={lines.length > 1 ? size.columns - 4 : lineWidth(lines.flat()) + 1} lines={lines} />
    </Overlay>
  );
}

function jobLine({ size, ...state }: State): Line {
  const jobs = state.jobs.filter(({ isHidden }) => !isHidden);
  const [first] = jobs;
  if (!first) return [];
  const more = jobs.length > 1 ? ` +${jobs.length - 1}` : '';
  const label = cut([span(` ◌ ${first.label}…`, 'attention')], Math.floor(size.columns * 0.6) - more.length);
  return [...label, muted(`${more} `)];
}

export function Footer({ state }: Props): ReactElement {
  const job = jobLine(state);
  const width = state.size.columns - lineWidth(job);
  const hints = footerHints(state);
  const draw = (): Line => [
    gap(1),
    ...join(
      hints.map(({ keys, label }) => [bold(keys, 'accent'), muted(` ${label}`)]),
      gap(2),
    ),
  ];
  // The least useful hints are last, and go first. Pinned ones, such as `? keys`, stay.
  while (hints.length > 1 && lineWidth(draw()) > width) {
    const last = hints.findLastIndex(({ isPinned }) => !isPinned);
    hints.splice(last, 1);
  }
  return <Lines width={state.size.columns} lines={[[...pad(draw(), width), ...job]]} />;
}
