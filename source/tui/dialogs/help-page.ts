import { clamp } from '../../text/numbers.ts';
import { sectionHeading } from '../content/task-page.ts';
import { dialogArea, inside } from '../state/layout.ts';
import type { Area, State } from '../state/state.ts';
import { cut, firstFitting, gap, type Line, pad, span } from '../text/line.ts';
import { hang, paragraph } from '../text/wrap.ts';
import type { Help, KeyNow, KeySection } from './state.ts';

const TWO_COLUMNS_FROM = 130;
const KEY_WIDTH = 13;
const LEAST_COLUMN = 30;

function sectionLines({ title, rows }: KeySection, width: number): Line[] {
  const lines = rows.flatMap(({ keys, help }) =>
    hang([span(keys.padEnd(KEY_WIDTH), 'accent')], paragraph(help, width - KEY_WIDTH)),
  );
  return [sectionHeading(title, width), ...lines, []];
}

/** A key's help in as many words as fit: all of it, its first clause, or its word in the footer. */
function keyNowLine({ keys, help, brief }: KeyNow, keyWidth: number, width: number): Line {
  const room = width - keyWidth - 1;
  const [clause = ''] = help.split(/[.:] |, (?:and|or|so|to|with|in|as) /);
  const wordings = [help, clause, (brief ?? clause).replace(/^./, (first) => first.toUpperCase())];
  const text = firstFitting(
    wordings.map((each) => [span(each)]),
    room,
  );
  return pad([span(keys.padEnd(keyWidth), 'accent'), ...cut(text, room)], width);
}

/** In as few columns as keep it on one page. */
function nowLines(now: KeyNow[], { width, height }: Area): Line[] {
  const count = clamp(Math.ceil(now.length / height), 1, Math.floor(width / LEAST_COLUMN));
  const rows = Math.ceil(now.length / count);
  const columns = Array.from({ length: count }, (_, index) => {
    const keys = now.slice(index * rows, (index + 1) * rows);
    const keyWidth = Math.max(0, ...keys.map((each) => each.keys.length)) + 1;
    return keys.map((each) => keyNowLine(each, keyWidth, Math.floor(width / count)));
  });
  return Array.from({ length: rows }, (_, row) => columns.flatMap((column) => column[row] ?? []));
}

export function helpPage(state: State, { now, sections }: Help): { lines: Line[]; area: Area } {
  const isWide = !now && state.size.columns >= TWO_COLUMNS_FROM;
  const { width, height } = { ...dialogArea(state), ...(isWide && { width: TWO_COLUMNS_FROM - 2 }) };
  if (now) {
    const lines = nowLines(now, inside({ width, height }));
    return { lines, area: { width, height: Math.min(height, lines.length + 2) } };
  }
  const columnWidth = isWide ? (width - 8) / 2 : width - 4;
  const blocks = sections.map((section) => sectionLines(section, columnWidth));
  const half = isWide ? blocks.flat().length / 2 : Infinity;
  const [left, right]: [Line[], Line[]] = [[], []];
  for (const block of blocks)
    (right.length === 0 && left.length + block.length / 2 < half ? left : right).push(...block);
  const lines = Array.from({ length: Math.max(left.length, right.length) - 1 }, (_, index) => [
    ...pad(left[index] ?? [], columnWidth),
    ...(isWide ? [gap(4), ...(right[index] ?? [])] : []),
  ]);
  return { lines, area: { width, height: Math.min(height, lines.length + 2) } };
}
