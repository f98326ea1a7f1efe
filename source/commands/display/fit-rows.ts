import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import { measureFor, PLAIN, WIDEST } from './columns.ts';

const NARROWEST_TITLE = 16;
const GAP = 2;

function cut(text: string, limit: number): string {
  if (PLAIN.test(text)) return `${text.slice(0, limit - 1)}…`;
  const short = truncate(text, limit);
  // The library keeps a wide character that straddles the limit.
  return stringWidth(short) > limit ? truncate(text, limit - 1) : short;
}

/** Cuts the title and the status of rows `[id, group, title, status]`, so that each takes one line of that width. */
export async function fitRows(rows: string[][], width: number): Promise<string[][]> {
  const widthOf = await measureFor(rows);
  const widths = rows.map((row) => row.map(widthOf));
  const widest = (index: number): number => widths.reduce((most, row) => Math.max(most, row[index] ?? 0), 0);
  const lead = [widest(0), widest(1)].reduce((sum, each) => sum + (each && each + GAP), 0);
  const room = width - lead - GAP;
  const statusShare = Math.min(widest(3), Math.floor(room * 0.4));
  const title = Math.min(widest(2), WIDEST, Math.max(NARROWEST_TITLE, room - statusShare));
  const limits = [width, width, title, Math.max(1, room - title)];
  // Cutting painted text is slow, and many rows have the same status.
  const cuts = new Map<string, string>();
  return rows.map((row, line) =>
    row.map((text, index) => {
      const limit = limits[index] ?? width;
      if ((widths[line]?.[index] ?? 0) <= limit) return text;
      const key = `${limit} ${text}`;
      const short = cuts.get(key) ?? cut(text, limit);
      cuts.set(key, short);
      return short;
    }),
  );
}
