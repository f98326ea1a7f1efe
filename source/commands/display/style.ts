import { styleText } from 'node:util';
import { isOnTerminal } from '../../cli/output.ts';
import { measureFor } from '../../text/measure.ts';

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** Coloured only on a terminal, and never with NO_COLOR. */
export function paint(style: Style, text: string): string {
  return text && isOnTerminal() && process.stdout.hasColors() ? styleText(style, text) : text;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
export const PAINT_CODE = /(\u001b\[\d+m)/g;

export function unpainted(text: string): string {
  return text.includes('\u001b') ? text.replace(PAINT_CODE, '') : text;
}

/** Joins the sections that have something to say, with a blank line between them. */
export function sections(...parts: Array<string | false | null | undefined>): string {
  return parts.filter(Boolean).join('\n\n');
}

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
