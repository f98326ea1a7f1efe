import stringWidth from 'string-width';

/** Wider cells overflow on their own row rather than push every row apart. */
const WIDEST = 56;

/** Aligns cells, which must be safe already, by their width on a terminal. Empty columns are left out. */
export function columns(rows: string[][], indent = ''): string {
  const measured = rows.map((row) => row.map((text) => ({ text, width: stringWidth(text) })));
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
