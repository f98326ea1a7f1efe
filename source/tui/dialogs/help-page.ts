import { sectionHeading } from '../content/task-page.ts';
import { type Area, dialogArea } from '../state/layout.ts';
import type { State } from '../state/state.ts';
import { gap, type Line, pad, span } from '../text/line.ts';
import { hang, paragraph } from '../text/wrap.ts';
import type { Help, KeySection } from './state.ts';

const TWO_COLUMNS_FROM = 130;
const KEY_WIDTH = 13;

function sectionLines({ title, rows }: KeySection, width: number): Line[] {
  const lines = rows.flatMap(({ keys, help }) =>
    hang([span(keys.padEnd(KEY_WIDTH), 'accent')], paragraph(help, width - KEY_WIDTH)),
  );
  return [sectionHeading(title, width), ...lines, []];
}

export function helpPage(state: State, { sections }: Help): { lines: Line[]; area: Area } {
  const isWide = state.size.columns >= TWO_COLUMNS_FROM;
  const { width, height } = { ...dialogArea(state), ...(isWide && { width: TWO_COLUMNS_FROM - 2 }) };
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
