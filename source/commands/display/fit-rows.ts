import { type Measure, measureFor } from '../../text/measure.ts';
import { GAP, WIDEST } from './columns.ts';
import { PAINT_CODE, unpainted } from './style.ts';

const NARROWEST_TITLE = 16;

/** Keeps every colour code, also those after the cut, so that no colour runs on into the next cell. */
function cut(text: string, limit: number, { takeWidth }: Measure): string {
  let left = takeWidth(unpainted(text), limit - 1).length;
  const parts = text.split(PAINT_CODE).map((part, index) => {
    if (index % 2 === 1) return part;
    const kept = left < 0 ? '' : part.length > left ? `${part.slice(0, left)}…` : part;
    left -= part.length;
    return kept;
  });
  return parts.join('');
}

/** Cuts the title and the status of rows `[id, group, title, status]`, so that each takes one line of that width. */
export async function fitRows(rows: string[][], width: number): Promise<string[][]> {
  const measure = await measureFor(rows.flat().map(unpainted));
  const widths = rows.map((row) => row.map((text) => measure.widthOf(unpainted(text))));
  const widest = (index: number): number => widths.reduce((most, row) => Math.max(most, row[index] ?? 0), 0);
  const lead = [widest(0), widest(1)].reduce((sum, each) => sum + (each && each + GAP), 0);
  const room = width - lead - GAP;
  const statusShare = Math.min(widest(3), Math.floor(room * 0.4));
  const title = Math.min(widest(2), Math.max(WIDEST, room - widest(3)), Math.max(NARROWEST_TITLE, room - statusShare));
  const limits = [width, width, title, Math.max(1, room - title)];
  return rows.map((row, line) =>
    row.map((text, index) => {
      const limit = limits[index] ?? width;
      return (widths[line]?.[index] ?? 0) <= limit ? text : cut(text, limit, measure);
    }),
  );
}

function wrapWords(text: string, { takeWidth }: Measure): string[] {
  const lines: string[] = [];
  for (let rest = text; rest; ) {
    const fits = takeWidth(rest, WIDEST);
    const space = fits === rest ? -1 : rest.lastIndexOf(' ', fits.length);
    const end = space > 0 ? space : fits.length;
    lines.push(rest.slice(0, end));
    rest = rest.slice(end).trimStart();
  }
  return lines;
}

/** Loses no word: a title that would push its status out of line goes on in more rows. Gives the rows of each. */
export async function wrapRows(rows: string[][]): Promise<string[][][]> {
  const measure = await measureFor(rows.map(([, , title = '']) => title));
  return rows.map((row) => {
    const [id = '', group = '', title = '', status] = row;
    if (!status || measure.widthOf(title) <= WIDEST) return [row];
    const [first = '', ...rest] = wrapWords(title, measure);
    return [[id, group, first, status], ...rest.map((line) => ['', '', line])];
  });
}
