import stringWidth from 'string-width';
import { isPlain, takePlain } from './plain.ts';

export { isPlain };

/** Kana, Han, Hangul syllables and their punctuation. Knowing them spares compiling string-width's emoji patterns. */
const WIDE = /^[\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff60]$/;
const CHUNK = 256;
const MAX_CACHED = 5000;

let madeSegmenter: Intl.Segmenter | undefined;

/** Made on first use, since that takes half as long as starting Node, and plain text needs none. */
function segmenter(): Intl.Segmenter {
  madeSegmenter ??= new Intl.Segmenter();
  return madeSegmenter;
}
const widths = new Map<string, number>();

/** Works in chunks, because the segmenter takes quadratic time on a long text. */
export function graphemes(text: string): string[] {
  if (isPlain(text)) return text.split('');
  const found: string[] = [];
  let rest = '';
  for (let start = 0; start < text.length; ) {
    const isInsidePair = (text.codePointAt(start + CHUNK - 1) ?? 0) > 0xffff;
    const end = start + CHUNK + Number(isInsidePair);
    for (const { segment } of segmenter().segment(rest + text.slice(start, end))) found.push(segment);
    rest = found.pop() ?? '';
    start = end;
  }
  found.push(rest);
  return found;
}

/** The cells that a text takes. It holds no control characters. */
export function widthOf(text: string): number {
  if (isPlain(text)) return text.length;
  if (WIDE.test(text)) return 2;
  let width = widths.get(text);
  if (width === undefined) {
    const parts = graphemes(text);
    width = parts.length === 1 ? stringWidth(text) : parts.reduce((sum, part) => sum + widthOf(part), 0);
    if (widths.size >= MAX_CACHED) widths.clear();
    if (text.length <= CHUNK) widths.set(text, width);
  }
  return width;
}

/** The longest start of the text that fits, cut between graphemes. */
export function takeWidth(text: string, width: number): string {
  if (isPlain(text)) return takePlain(text, width);
  let taken = '';
  let left = width;
  for (const grapheme of graphemes(text)) {
    left -= widthOf(grapheme);
    if (left < 0) break;
    taken += grapheme;
  }
  return taken;
}
