import type { ReactElement } from 'react';
import { clamp } from '../../text/numbers.ts';
import type { Area } from '../state/state.ts';
import type { Mouse } from '../terminal/parse-input.ts';
import type { Point } from '../terminal/screen.ts';
import { center, cut, gap, type Line, lineWidth, pad, restyle, span } from '../text/line.ts';
import { paragraph } from '../text/wrap.ts';
import { Lines } from './lines.tsx';

/** A line inside a panel. `mark` stands in the left padding. */
export type Row = { line: Line; mark?: Line; isShaded?: boolean };

export const rowsOf = (lines: Line[]): Row[] => lines.map((line) => ({ line }));

export function selectedRow(line: Line, isFocused = true): Row {
  return { line, mark: [isFocused ? span('▌', 'accent') : span('▏', 'muted')], isShaded: isFocused };
}

/** What an empty panel says, at the same height as its neighbours. */
export function emptyRows(text: string, { width, height }: Area): Row[] {
  const lines = paragraph(text, width - 4, 'muted').map((line) => center(line, width - 4));
  const above = Array.from({ length: Math.min(Math.floor(height / 4), height - 2 - lines.length) }, (): Line => []);
  return rowsOf([...above, ...lines]);
}

export type PanelProps = {
  area: Area;
  title: Line;
  /** At the right end of the top and of the bottom border. */
  aside?: Line;
  foot?: Line;
  /** At the left end of the bottom border. */
  lead?: Line | undefined;
  rows: Row[];
  isFocused?: boolean;
  isModal?: boolean;
  /** These two count from the first row's first cell. */
  caret?: Point | undefined;
  onMouse?: (mouse: Mouse) => void;
};

export function Panel(props: PanelProps): ReactElement {
  const { area, title, aside = [], foot = [], rows, isFocused, isModal, caret, onMouse } = props;
  const { width, height } = area;
  const stroke = (text: string): Line => [span(text, isFocused ? 'accent' : 'faint')];
  const label = (line: Line, room: number): Line => (line.length > 0 ? [gap(1), ...cut(line, room - 2), gap(1)] : []);
  const border = (corners: string, left: Line, right: Line): Line => {
    const end = label(right, width - 4);
    const start = label(left, width - 3 - lineWidth(end));
    const rule = '─'.repeat(Math.max(0, width - 2 - lineWidth(start) - lineWidth(end)));
    return [...stroke(corners.charAt(0)), ...start, ...stroke(rule), ...end, ...stroke(corners.charAt(1))];
  };
  const side = stroke('│');
  const body = Array.from({ length: height - 2 }, (_, index): Line => {
    const { line = [], mark = [gap(1)], isShaded } = rows[index] ?? {};
    const content = [...mark, ...pad(line, width - 4), gap(1)];
    return [...side, ...(isShaded ? restyle(content, { shaded: true }) : content), ...side];
  });
  return (
    <Lines
      width={width}
      lines={[border('╭╮', title, aside), ...body, border('╰╯', props.lead ?? [], foot)]}
      isModal={isModal}
      caret={caret && { x: caret.x + 2, y: caret.y + 1 }}
      onMouse={(mouse) => onMouse?.({ ...mouse, x: mouse.x - 2, y: mouse.y - 1 })}
    />
  );
}

export function panelTitle(name: string, isFocused: boolean, count?: number): Line {
  const label = span(name, { bold: true, color: isFocused ? 'accent' : undefined });
  return count === undefined ? [label] : [label, span(` ${count}`, 'muted')];
}

/** Says how much is out of sight. */
export function scrollNote(above: number, below: number): Line {
  const text = [above > 0 && `↑ ${above}`, below > 0 && `↓ ${below}`].filter(Boolean).join('  ');
  return text ? [span(`${text} more`, 'muted')] : [];
}

/** The part of `lines` that is in sight, as near to `wantedTop` as fills the panel. `selection` counts in lines. */
export function scrolled(
  lines: Line[],
  wantedTop: number,
  height: number,
  selection?: { from: number; to: number },
): { top: number; rows: Row[]; foot: Line } {
  const top = clamp(wantedTop, 0, lines.length - height);
  const isSelected = (at: number): boolean => selection !== undefined && at >= selection.from && at < selection.to;
  const rows = lines
    .slice(top, top + height)
    .map((line, index) => (isSelected(top + index) ? selectedRow(line) : { line }));
  return { top, rows, foot: scrollNote(top, lines.length - top - height) };
}
