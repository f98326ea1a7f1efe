/** Letters that Unicode doesn't split into a base and an accent. */
const BASES: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };
const UNSPLIT = new RegExp(`[${Object.keys(BASES).join('')}]`, 'g');

/** Only Latin, Greek and Cyrillic accents go. A mark of another script, as in が or कि, makes a different word. */
function foldRun(run: string): string {
  const bare = run.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  return bare
    .normalize('NFC')
    .toLowerCase()
    .replace(UNSPLIT, (letter) => BASES[letter] ?? letter);
}

/** The form in which search compares: letter case, accents and full-width forms don't matter. */
export function foldForSearch(text: string): string {
  // Counting bytes tells ASCII many times sooner than a pattern does.
  const isAscii = Buffer.byteLength(text) === text.length;
  return (isAscii ? text : text.replace(/[\u0080-\uffff]+/g, foldRun)).toLowerCase();
}
