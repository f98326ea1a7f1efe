// The part of measuring that needs no library. width.ts has the rest.

/** Latin text and the board's own symbols: one code unit, one cell, in every terminal. */
const PLAIN = /^[\x20-\x7e\u00a0-\u00ac\u00ae-\u02ff\u2010-\u2027\u2039\u203a\u2190-\u21ff\u2500-\u25fc✓✗⏎★]*$/;

export function isPlain(text: string): boolean {
  return PLAIN.test(text);
}

export function takePlain(text: string, width: number): string {
  return text.slice(0, Math.max(0, width));
}
