import { graphemes, isPlain, widthOf } from '../../text/width.ts';
import { cut, gap, type Line, lineWidth, type Span, type Style, span, type Tone } from './line.ts';

const CLOSING = /^[、。，．）」』】！？：ー]$/;

/** The runs between which a line may break: words, spaces, and single wide characters. */
function pieces(text: string): string[] {
  return text.split(/( +)/).flatMap((word) => {
    if (isPlain(word)) return word ? [word] : [];
    const runs: string[] = [];
    let wasWide = true;
    for (const grapheme of graphemes(word)) {
      const isWide = widthOf(grapheme) > 1;
      const startsRun = (isWide || wasWide) && !CLOSING.test(grapheme);
      runs.push((startsRun ? '' : (runs.pop() ?? '')) + grapheme);
      wasWide = isWide;
    }
    return runs;
  });
}

/** Breaks between words where it can, and between graphemes where a word is wider than the line. */
export function wrap(line: Line, width: number): Line[] {
  if (lineWidth(line) <= width) return [line];
  const lines: Line[] = [];
  let current: Line = [];
  let source: Span | undefined;
  let used = 0;
  const add = (part: Span, text: string): void => {
    const size = widthOf(text);
    if (used + size > width && used > 0) {
      const last = current.at(-1);
      if (last) last.text = last.text.trimEnd();
      lines.push(current);
      current = [];
      used = 0;
    }
    if (used === 0 && lines.length > 0 && text.startsWith(' ')) return;
    const last = current.at(-1);
    if (last && source === part) last.text += text;
    else current.push({ ...part, text });
    source = part;
    used += size;
  };
  for (const part of line) {
    for (const piece of pieces(part.text)) {
      for (const text of widthOf(piece) > width ? graphemes(piece) : [piece]) add(part, text);
    }
  }
  return current.length > 0 ? [...lines, current] : lines;
}

/** Plain text, which keeps its own line breaks. */
export function paragraph(text: string, width: number, style?: Style | Tone): Line[] {
  return text.split(/\r?\n/).flatMap((each) => wrap([span(each, style)], width));
}

/** Puts a marker before the first line, and indents the rest to match. */
export function hang(marker: Line, lines: Line[]): Line[] {
  const indent = gap(lineWidth(marker));
  return lines.map((line, index) => (index === 0 ? [...marker, ...line] : [indent, ...line]));
}

/** At most `count` wrapped lines, the last ending in an ellipsis if there was more. */
export function limitLines(lines: Line[], count: number, width: number): Line[] {
  if (lines.length <= count) return lines;
  const last = lines[count - 1] ?? [];
  return [...lines.slice(0, count - 1), cut([...last, { ...last.at(-1), text: '…' }], width)];
}
