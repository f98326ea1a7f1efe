import { measureFor } from '../../text/measure.ts';
import { unpainted } from './style.ts';

/** By default, a wider cell overflows on its own row rather than push every row apart. */
export const WIDEST = 56;

export const GAP = 2;

/** Aligns cells, which must be safe already, by their width on a terminal. Empty columns are left out. */
export async function columns(rows: string[][], indent = '', widest = WIDEST): Promise<string> {
  const texts = rows.flat().map(unpainted);
  const { widthOf } = await measureFor(texts);
  const measured = texts.map((text) => widthOf(text));
  const widths: number[] = [];
  let cell = 0;
  for (const row of rows) {
    for (let column = 0; column < row.length; column++)
      widths[column] = Math.max(widths[column] ?? 0, Math.min(measured[cell++] ?? 0, widest));
  }
  cell = 0;
  const padded = (line: string, text: string, column: number): string => {
    const width = widths[column] ?? 0;
    const own = measured[cell++] ?? 0;
    return width ? line + text + ' '.repeat(Math.max(0, width - own) + GAP) : line;
  };
  return rows.map((row) => row.reduce(padded, indent).trimEnd()).join('\n');
}
