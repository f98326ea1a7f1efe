import { styleText } from 'node:util';
import { isOnTerminal } from '../../cli/output.ts';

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
