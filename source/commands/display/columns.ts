import { measureFor } from '../../text/measure.ts';
import { unpainted } from './style.ts';

/** By default, a wider cell overflows on its own row rather than push every row apart. */
export const WIDEST = 56;

/** Aligns cells, which must be safe already, by their width on a terminal. Empty columns are left out. */
export async function columns(rows: string[][], indent = '', widest = WIDEST): Promise<string> {
  const { widthOf } = await measureFor(rows.flat().map(unpainted));
  const measured = rows.map((row) => row.map((text) => ({ text, width: widthOf(unpainted(text)) })));
  const widths: number[] = [];
  for (const row of measured) {
    for (const [index, { width }] of row.entries())
      widths[index] = Math.max(widths[index] ?? 0, Math.min(width, widest));
  }
  const line = (row: (typeof measured)[number]): string =>
    row
      .flatMap(({ text, width }, index) => (widths[index] ? text + ' '.repeat(Math.max(0, widths[index] - width)) : []))
      .join('  ');
  return measured.map((row) => (indent + line(row)).trimEnd()).join('\n');
}
