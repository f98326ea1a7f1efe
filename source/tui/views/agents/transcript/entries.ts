// A task's log as the pieces of a transcript, and each of those as rows on the screen.
import type { LogEntry } from '../../../../model/team/work.ts';
import { shorten } from '../../../../text/length.ts';
import { bold, type Line, muted, type Span, span } from '../../../text/line.ts';
import { markdownLines } from '../../../text/markdown.ts';
import { hang, limitLines, paragraph, wrap } from '../../../text/wrap.ts';
import { withoutFolder } from '../rows.ts';

/** A message, a tool call, or one line of output. `isOpen` marks a line whose end has not come yet. */
export type Piece = Pick<LogEntry, 'source' | 'kind' | 'text'> & { isOpen?: boolean; isResult?: boolean };

const LINE_LENGTH = 2000;
const MESSAGE_LENGTH = 16_000;
const TOOL_ROWS = 6;
/** Prose is hard to read in longer lines. */
const PROSE_WIDTH = 110;

export function withEntries(before: readonly Piece[], entries: LogEntry[], worktree: string | undefined): Piece[] {
  const pieces = [...before];
  for (const { source, kind, text } of entries) {
    const last = pieces.at(-1);
    if (kind !== 'output') {
      pieces.push({ source, kind, text: shorten(withoutFolder(text.trim(), worktree), MESSAGE_LENGTH) });
      continue;
    }
    const isSameStream = last?.source === source;
    const isResult = isSameStream && (last.kind === 'tool' || last.isResult === true);
    const start = isSameStream && last.isOpen ? pieces.pop()?.text : '';
    const lines = `${start}${withoutFolder(text, worktree)}`.split('\n');
    for (const [index, line] of lines.entries()) {
      const isOpen = index === lines.length - 1;
      if (line || !isOpen) pieces.push({ source, kind, text: shorten(line, LINE_LENGTH), isOpen, isResult });
    }
  }
  return pieces;
}

function draw({ source, kind, text, isResult }: Piece, width: number): Line[] {
  if (kind === 'output') {
    if (!isResult) return paragraph(text, width);
    return paragraph(text, width - 4, 'muted').map((line) => [span('  │ ', 'faint'), ...line]);
  }
  if (kind === 'tool') {
    const [, name = source, rest = text] = (source === 'agent' ? /^(\S+): (.*)$/s.exec(text) : null) ?? [];
    const [first = '', ...more] = rest.replace(/^\$ /, '').split('\n');
    const head = wrap([bold(`${name} `, source === 'agent' ? 'accent' : 'code'), span(first)], width - 2);
    const rows = [...head, ...more.flatMap((line) => paragraph(line, width - 2))];
    return hang([span('▸ ', source === 'agent' ? 'accent' : 'code')], limitLines(rows, TOOL_ROWS, width - 2));
  }
  if (source === 'agent') return markdownLines(text, Math.min(width, PROSE_WIDTH));
  return hang([muted('· ')], paragraph(text, width - 2, { color: 'muted', italic: true }));
}

const drawn = new WeakMap<Piece, { width: number; rows: Line[] }>();

/** At least one row. Only the pieces in sight are ever drawn. */
export function rowsOfPiece(piece: Piece, width: number): Line[] {
  const known = drawn.get(piece);
  if (known?.width === width) return known.rows;
  const [first = [], ...rest] = draw(piece, width);
  drawn.set(piece, { width, rows: [first, ...rest] });
  return [first, ...rest];
}

/** `pattern` must be global. */
export function withMatchesMarked(line: Line, pattern: RegExp): Line {
  return line.flatMap((part): Span[] => {
    const matches = part.text.match(pattern) ?? [];
    return part.text
      .split(pattern)
      .flatMap((text, index) => [
        { ...part, text },
        ...(matches[index] ? [{ text: matches[index], color: 'attention', inverse: true }] : []),
      ]);
  });
}
