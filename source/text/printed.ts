import { stripVTControlCharacters } from 'node:util';
import { withoutControls } from './escape.ts';

/** What a program printed for a terminal, as plain text: without colours, and with each redrawn line on its own. */
export function printedText(output: string): string {
  return withoutControls(stripVTControlCharacters(output).replace(/\r+\n?/g, '\n'));
}
