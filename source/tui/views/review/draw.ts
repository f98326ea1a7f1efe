// One row of the review as lines on the screen. Only rows in sight come here.

import { describePlace } from '../../../model/team/review.ts';
import { describeFinding } from '../../../model/work/verdict.ts';
import { plural, withCommas } from '../../../text/numbers.ts';
import { quiet } from '../../content/badges.ts';
import { concernLines, countsLine, fileLine, pathLine } from '../../content/work.ts';
import { codeLines } from '../../diff/code-lines.ts';
import type { DiffFile, DiffLine, Hunk, Mark } from '../../diff/types.ts';
import { rememberLast } from '../../state/remember.ts';
import { patternFor } from '../../state/search.ts';
import type { Point } from '../../terminal/screen.ts';
import { layOutField } from '../../text/field.ts';
import {
  bold,
  cut,
  gap,
  join,
  type Line,
  lineWidth,
  muted,
  pad,
  type Span,
  type Style,
  span,
} from '../../text/line.ts';
import { hang, paragraph, wrap } from '../../text/wrap.ts';
import { isFolded, type ReviewState, type Row } from './state.ts';

/** A longer line is cut until it is asked for, and gets no colours. */
export const LONG_LINE = 1000;
const CUT_LENGTH = 240;
const BOTH_NUMBERS_FROM = 100;
const MAX_MATCHES = 200;
const EDITOR_LINES = 5;
const TINTS = { '+': 'added', '-': 'removed', ' ': undefined } as const;
const MATCH: Style = { color: 'attention', inverse: true, underline: true, tint: undefined };

type RowOf<Kind> = Extract<Row, { kind: Kind }>;
type CodeRow = RowOf<'code'>;
type Drawn = { lines: Line[]; caret?: Point | undefined };

function matchMarks(text: string, query: string): Mark[] {
  const matches = query ? [...text.matchAll(patternFor(query))].slice(0, MAX_MATCHES) : [];
  return matches.map(({ index, 0: found }) => ({ from: index, to: index + found.length, style: MATCH }));
}

function textLines(
  { file, hunk }: CodeRow,
  line: DiffLine,
  { tools, languages, expanded, search }: ReviewState,
  width: number,
): Line[] {
  const base = { tint: TINTS[line.sign] };
  const isLong = line.text.length > LONG_LINE;
  const isCut = isLong && !expanded.has(line);
  const text = isCut ? line.text.slice(0, CUT_LENGTH) : line.text;
  const language = tools?.languageOf(file.path)?.name ?? '';
  const marks =
    tools && !isLong
      ? [...(languages.has(language) ? tools.syntaxOf(line, hunk, language) : []), ...tools.changedWords(line)]
      : [];
  const notes = [
    isCut && `… ${withCommas(line.text.length - CUT_LENGTH)} more characters: ⏎ shows them`,
    line.lacksLineEnd && '\\ no line end',
  ];
  return [
    ...codeLines(text, base, [...marks, ...matchMarks(text, search.text)], width),
    ...notes.flatMap((note) => (note ? paragraph(note, width, 'muted').map((each) => pad(each, width)) : [])),
  ];
}

function digitsOf({ hunks }: DiffFile): number {
  const last = hunks.at(-1)?.lines.slice(-1)[0];
  return Math.max(3, String(Math.max(last?.old ?? 0, last?.new ?? 0)).length);
}

function numbered(row: CodeRow, line: DiffLine, numbers: number[], review: ReviewState, width: number): Line[] {
  const digits = digitsOf(row.file);
  const color = { '+': 'good', '-': 'danger', ' ': 'muted' }[line.sign];
  const label = span(`${numbers.map((number) => String(number || '').padStart(digits)).join(' ')} `, { color });
  const sign = (text: string): Span => span(`${text} `, { color, tint: TINTS[line.sign] });
  const lines = textLines(row, line, review, width - label.text.length - 2);
  const mark = (each: Line): Span => (each[0]?.tint || line.sign === ' ' ? sign('↪') : gap(2));
  return lines.map((each, index) =>
    index === 0 ? [label, sign(line.sign), ...each] : [gap(label.text.length), mark(each), ...each],
  );
}

function codeRowLines(row: CodeRow, review: ReviewState, width: number): Line[] {
  const { line, sides, file } = row;
  const hasBoth = width >= BOTH_NUMBERS_FROM && file.status !== 'added' && file.status !== 'deleted';
  if (!sides) return numbered(row, line, hasBoth ? [line.old, line.new] : [line.new || line.old], review, width);
  const half = Math.floor((width - 1) / 2);
  const [before, after] = sides;
  const left = before ? numbered(row, before, [before.old], review, half) : [];
  const right = after ? numbered(row, after, [after.new], review, width - half - 1) : [];
  return Array.from({ length: Math.max(left.length, right.length) }, (_, index) => [
    ...(left[index] ?? [gap(half)]),
    span('│', 'faint'),
    ...(right[index] ?? []),
  ]);
}

/** Scrolling measures a row several times, and a line of 100,000 characters is slow to lay out. */
const layoutsFor = rememberLast((..._inputs: unknown[]) => new WeakMap<Row, Line[]>());

function keptCodeLines(row: CodeRow, review: ReviewState, width: number): Line[] {
  const known = layoutsFor(width, review.languages, review.expanded, review.search.text);
  const lines = known.get(row) ?? codeRowLines(row, review, width);
  known.set(row, lines);
  return lines;
}

function fileHeading(file: DiffFile, review: ReviewState, width: number): Line[] {
  const count = review.comments.filter(({ path }) => path === file.path).length;
  const found = review.findings.filter(({ path }) => path === file.path).length;
  const state = { added: 'new', deleted: 'deleted', renamed: `from ${file.from}`, modified: '' }[file.status];
  const facts = join([
    review.read.has(file.path) ? [span('✓ read', 'good')] : [],
    file.hasHiddenCharacters ? [bold('hidden characters', 'danger')] : [],
    found > 0 ? [span(plural(found, 'finding'), 'attention')] : [],
    count > 0 ? [span(plural(count, 'comment'), 'code')] : [],
    ...[state, file.noise ?? '', ...file.notes].map(quiet),
  ]);
  const counts = countsLine([file]);
  const room = width - lineWidth(counts) - 1;
  const name = [
    span(isFolded(review, file) || file.hunks.length === 0 ? '▸ ' : '▾ ', 'accent'),
    ...pathLine(file.path, room - 2, { bold: true }),
  ];
  const fits = lineWidth(name) + lineWidth(facts) + 2 <= room;
  const label = join([name, fits ? facts : []], gap(2));
  const rule = span(
    ` ${'━'.repeat(Math.max(0, room - lineWidth(label) - 1))}`.slice(0, room - lineWidth(label)),
    'faint',
  );
  const heading = [...label, rule, counts.length > 0 ? gap(1) : span('━', 'faint'), ...counts];
  return fits || facts.length === 0 ? [heading] : [heading, ...hang([gap(2)], wrap(facts, width - 2))];
}

/** Sets a comment or a finding off from the code. `draw` gets the width that is left. */
function barred(bar: Span, width: number, draw: (room: number) => Drawn): Drawn {
  const margin = [gap(width < 60 ? 0 : 4), bar];
  const { lines, caret } = draw(Math.min(100, width - lineWidth(margin)));
  return {
    lines: lines.map((line) => [...margin, ...line]),
    caret: caret && { ...caret, x: caret.x + lineWidth(margin) },
  };
}

function commentLines({ comment, isPlaced }: RowOf<'comment'>, { editing }: ReviewState, width: number): Drawn {
  const range = comment.to > comment.from ? `Lines ${comment.from} to ${comment.to}` : '';
  const where = isPlaced ? range : `${describePlace(comment)}, which is not in this diff`;
  return barred(span('┃ ', 'code'), width, (room) => {
    const place = where ? paragraph(where, room, 'muted') : [];
    if (editing?.id !== comment.id) return { lines: [...place, ...paragraph(comment.text, room, 'code')] };
    const { rows, caret } = layOutField(editing.field, room, EDITOR_LINES);
    const typed = editing.field.text ? rows.map(({ text }) => [span(text)]) : [[muted('Your comment for the agent')]];
    return { lines: [...place, ...typed], caret: { ...caret, y: place.length + caret.y } };
  });
}

function findingLines(
  { comment: { finding }, isPlaced }: RowOf<'finding'>,
  by: string | undefined,
  width: number,
): Drawn {
  const color = finding.severity === 'blocking' ? 'danger' : 'attention';
  const label = [bold(finding.severity, color), muted(` · the reviewer model’s finding (${by})`)];
  const text = isPlaced ? finding.text : describeFinding(finding);
  return barred(span('┊ ', color), width, (room) => ({ lines: [...wrap(label, room), ...paragraph(text, room)] }));
}

function skippedLine({ skipped, heading }: Hunk, width: number): Line {
  const label = cut([span(`┄┄┄ ${plural(skipped, 'line')} `, 'accent'), muted(heading && `${heading} `)], width);
  return [...label, span('┄'.repeat(width - lineWidth(label)), 'faint')];
}

export function fileEntry(file: DiffFile, { read }: ReviewState, width: number): Line {
  return fileLine(file, width, read.has(file.path) ? span('✓', 'good') : undefined);
}

export function drawRow(row: Row, review: ReviewState, width: number): Drawn {
  switch (row.kind) {
    case 'text':
      return { lines: [row.line] };
    case 'concern':
      return { lines: concernLines(row.concern, width) };
    case 'entry':
      return { lines: [fileEntry(row.file, review, Math.min(width, 76))] };
    case 'file':
      return { lines: fileHeading(row.file, review, width) };
    case 'hunk':
      return { lines: [skippedLine(row.hunk, width)] };
    case 'code':
      return { lines: keptCodeLines(row, review, width) };
    case 'finding':
      return findingLines(row, review.review?.verdict?.by, width);
    case 'comment':
      return commentLines(row, review, width);
  }
}
