// Markdown as lines. An agent reads the source, so nothing that a browser would hide is left out.
import type { MarkedToken, Token, Tokens } from 'marked';
import { safeText } from '../../text/escape.ts';
import { gap, join, type Line, lineWidth, muted, pad, restyle, type Style, span } from './line.ts';
import { hang, paragraph, wrap } from './wrap.ts';

/** More than this would hold up the keys while it is laid out. */
const MAX_CHARACTERS = 60_000;
const MIN_WIDTH = 8;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'", nbsp: ' ' };
const BREAK = { text: '' };

const known = (tokens: Token[] = []): MarkedToken[] => tokens as MarkedToken[];
const htmlStyle = ({ text }: { text: string }): Style => (text.includes('<!--') ? { color: 'attention' } : {});
const target = ({ href, title }: Tokens.Link | Tokens.Image): Line => [
  muted(` (${href}${title ? ` "${title}"` : ''})`),
];

function lex(text: string): Token[] {
  // Required here, because marked takes 10 ms to compile its patterns, and the first frame has no Markdown.
  const { Lexer, Tokenizer }: typeof import('marked') = require('marked');
  // The lexer drops a link definition that it has seen before. Left unrecognised, each one stays as text.
  const tokenizer = Object.assign(new Tokenizer(), { def: () => undefined });
  return Lexer.lex(text, { gfm: true, tokenizer });
}

/** The lexer drops the cells that a row has beyond the header's. */
function hasLostCells({ raw, header, rows }: Tokens.Table): boolean {
  const content = (text: string): string => text.replace(/[\s|\\:-]/g, '');
  return content(raw) !== content([header, ...rows].flatMap((row) => row.map(({ text }) => text)).join(''));
}

/** People and agents break lines in a task on purpose, as they do in an issue. */
function withBreaks(text: string, style: Style): Line {
  return text.split('\n').flatMap((part, index) => [...(index > 0 ? [BREAK] : []), span(part, style)]);
}

function inline(tokens: Token[] | undefined, style: Style = {}): Line {
  return known(tokens).flatMap((token): Line => {
    switch (token.type) {
      case 'strong':
        return inline(token.tokens, { ...style, bold: true });
      case 'em':
        return inline(token.tokens, { ...style, italic: true });
      case 'del':
        return inline(token.tokens, { ...style, strike: true });
      case 'codespan':
        return [span(token.text, { ...style, color: 'code' })];
      case 'link': {
        const label = inline(token.tokens, { ...style, color: 'accent', underline: true });
        return token.raw.startsWith('[') && (token.href !== token.text || token.title)
          ? [...label, ...target(token)]
          : label;
      }
      case 'image':
        return [muted(`[image: ${token.text}]`), ...target(token)];
      case 'br':
        return [BREAK];
      case 'checkbox':
        return [];
      case 'html':
        return /^<br\s*\/?>$/i.test(token.text) ? [BREAK] : withBreaks(token.text, { ...style, ...htmlStyle(token) });
      case 'text': {
        if (token.tokens) return inline(token.tokens, style);
        const text = token.text.replace(/&(#?\w+);/g, (whole, name: string) =>
          Object.hasOwn(ENTITIES, name) ? (ENTITIES[name] ?? whole) : whole,
        );
        return withBreaks(text, style);
      }
      default:
        return [span('text' in token ? token.text : token.raw, style)];
    }
  });
}

function flow(line: Line, width: number): Line[] {
  const lines: Line[] = [[]];
  for (const part of line) {
    if (part === BREAK) lines.push([]);
    else lines.at(-1)?.push(part);
  }
  return lines.flatMap((each) => wrap(each, width));
}

function list({ items, ordered }: Tokens.List, width: number): Line[] {
  return items.flatMap((item) => {
    const bullet = muted(ordered ? `${Number.parseInt(item.raw, 10)}. ` : '• ');
    const marker = [item.task ? span(item.checked ? '[✓] ' : '[ ] ', item.checked ? 'good' : 'muted') : bullet];
    const lines = known(item.tokens).flatMap((token) => block(token, width - lineWidth(marker)));
    return hang(marker, lines.length > 0 ? lines : [[]]);
  });
}

function table({ header, rows }: Tokens.Table, width: number): Line[] {
  const head = header.map((cell) => inline(cell.tokens, { bold: true }));
  const body = rows.map((row) => row.map((cell) => inline(cell.tokens)));
  const room = width - 2 * (head.length - 1);
  const wanted = head.map((_, column) => Math.max(1, ...[head, ...body].map((row) => lineWidth(row[column] ?? []))));
  const total = (limit: number): number => wanted.reduce((sum, each) => sum + Math.min(each, limit), 0);
  let limit = room;
  while (limit >= MIN_WIDTH && total(limit) > room) limit--;
  // Too many columns for the pane: each row becomes a short list.
  if (limit < MIN_WIDTH) {
    return (body.length > 0 ? body : [head.map(() => [])]).flatMap((row) => [
      ...row.flatMap((cell, column) => flow([...(head[column] ?? []), muted(': '), ...cell], width)),
      [],
    ]);
  }
  const widths = wanted.map((each) => Math.min(each, limit));
  const rowLines = (row: Line[]): Line[] => {
    const cells = widths.map((each, column) => flow(row[column] ?? [], each));
    return Array.from({ length: Math.max(...cells.map((cell) => cell.length)) }, (_, index) =>
      join(
        widths.map((each, column) => pad(cells[column]?.[index] ?? [], each)),
        gap(2),
      ),
    );
  };
  const rule = [span(widths.map((each) => '─'.repeat(each)).join('  '), 'faint')];
  return [...rowLines(head), rule, ...body.flatMap(rowLines)];
}

function block(token: MarkedToken, width: number): Line[] {
  if (width < MIN_WIDTH) return paragraph(token.raw.trim(), MIN_WIDTH);
  switch (token.type) {
    case 'heading':
      return flow(inline(token.tokens, { bold: true, color: token.depth <= 2 ? 'accent' : undefined }), width);
    case 'paragraph':
      return flow(inline(token.tokens), width);
    case 'text':
      return flow(inline([token]), width);
    case 'code':
      return [
        ...(token.lang ? paragraph(token.lang, width - 2, 'muted') : []),
        ...paragraph(token.text, width - 2, 'code'),
      ].map((line) => [span('│ ', 'faint'), ...line]);
    case 'blockquote':
      return blocks(token.tokens, width - 2).map((line) => [muted('▎ '), ...restyle(line, { italic: true })]);
    case 'list':
      return list(token, width);
    case 'table':
      return hasLostCells(token) ? paragraph(token.raw.trim(), width) : table(token, width);
    case 'hr':
      return [[span('─'.repeat(width), 'faint')]];
    case 'html':
      return paragraph(token.text.trim(), width, htmlStyle(token));
    default:
      return [];
  }
}

function blocks(tokens: Token[], width: number): Line[] {
  const parts = known(tokens)
    .map((token) => block(token, width))
    .filter((lines) => lines.length > 0);
  return parts.flatMap((lines, index) => (index === 0 ? lines : [[], ...lines]));
}

export function markdownLines(source: string, width: number): Line[] {
  const text = safeText(source.slice(0, MAX_CHARACTERS));
  const more = source.length > MAX_CHARACTERS ? [[], ...paragraph('The rest is in the file: press e.', width)] : [];
  try {
    return [...blocks(lex(text), width), ...more];
  } catch {
    // Nesting deep enough to exhaust the stack.
    return [...paragraph(text, width), ...more];
  }
}
