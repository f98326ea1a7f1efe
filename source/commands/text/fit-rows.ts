import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import { WIDEST } from './columns.ts';

const NARROWEST_TITLE = 16;
const GAP = 2;

/** The library keeps a wide character that straddles the limit. */
function cut(text: string, limit: number): string {
  const short = truncate(text, limit);
  return stringWidth(short) > limit ? truncate(text, limit - 1) : short;
}

/** Cuts the title and the status of rows `[id, group, title, status]`, so that each takes one line of that width. */
export function fitRows(rows: string[][], width: number): string[][] {
  const widths = rows.map((row) => row.map((text) => stringWidth(text)));
  const widest = (index: number): number => widths.reduce((most, row) => Math.max(most, row[index] ?? 0), 0);
  const lead = [widest(0), widest(1)].reduce((sum, each) => sum + (each && each + GAP), 0);
  const room = width - lead - GAP;
  const statusShare = Math.min(widest(3), Math.floor(room * 0.4));
  const title = Math.min(widest(2), WIDEST, Math.max(NARROWEST_TITLE, room - statusShare));
  const limits = [width, width, title, Math.max(1, room - title)];
  return rows.map((row, line) =>
    row.map((text, index) => {
      const limit = limits[index] ?? width;
      return (widths[line]?.[index] ?? 0) > limit ? cut(text, limit) : text;
    }),
  );
}
