import { stripVTControlCharacters } from 'node:util';

/** Wider cells overflow on their own row rather than push every row apart. */
export const WIDEST = 56;

/** Each of these characters takes one column. */
export const PLAIN = /^[ -~·…]*$/;

const unpainted = (text: string): string => (text.includes('\u001b') ? stripVTControlCharacters(text) : text);

/** Measuring any script takes longer to load than a list takes to make, so plain text goes by its length. */
export async function measureFor(rows: string[][]): Promise<(text: string) => number> {
  if (rows.every((row) => row.every((text) => PLAIN.test(unpainted(text))))) return (text) => unpainted(text).length;
  const { default: stringWidth } = await import('string-width');
  return (text) => (PLAIN.test(unpainted(text)) ? unpainted(text).length : stringWidth(text));
}

/** Aligns cells, which must be safe already, by their width on a terminal. Empty columns are left out. */
export async function columns(rows: string[][], indent = ''): Promise<string> {
  const widthOf = await measureFor(rows);
  const measured = rows.map((row) => row.map((text) => ({ text, width: widthOf(text) })));
  const widths: number[] = [];
  for (const row of measured) {
    for (const [index, { width }] of row.entries())
      widths[index] = Math.max(widths[index] ?? 0, Math.min(width, WIDEST));
  }
  const line = (row: (typeof measured)[number]): string =>
    row
      .flatMap(({ text, width }, index) => (widths[index] ? text + ' '.repeat(Math.max(0, widths[index] - width)) : []))
      .join('  ');
  return measured.map((row) => (indent + line(row)).trimEnd()).join('\n');
}
