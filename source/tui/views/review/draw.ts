// One row of the review as lines on the screen. Only rows in sight come here.

import { describePlace } from '../../../model/team/review.ts';
import { describeFinding } from '../../../model/work/verdict.ts';
import { plural, withCommas } from '../../../text/numbers.ts';
import { quiet } from '../../content/badges.ts';
import { concernLines, countsLine, fileLine, pathLine } from '../../content/work.ts';
import { codeLines } from '../../diff/code-lines.ts';
import type { DiffFile, DiffLine, Hunk, Mark } from '../../diff/types.ts';
import { patternFor } from '../../state/search.ts';
import type { Point } from '../../terminal/screen.ts';
import { layOutField } from '../../text/field.ts';
import type { Line, Span } from '../../text/line.ts';
import { bold, cut, gap, join, lineWidth, muted, pad, span } from '../../text/line.ts';
import { hang, paragraph, wrap } from '../../text/wrap.ts';
import type { ReviewState, Row } from './state.ts';
import { isFolded } from './state.ts';

/** A longer line is cut until it is asked for, and gets no colours. */
export const LONG_LINE = 1000;
const CUT_LENGTH = 240;
const BOTH_NUMBERS_FROM = 100;
const MAX_MATCHES = 200;
const EDITOR_LINES = 5;
const TINTS = { '+': 'added', '-': 'removed', ' ': undefined } as const;

type CodeRow = Extract<Row, { kind: 'code' }>;
export type Drawn = { lines: Line[]; caret?: Point };

function matchMarks(text: string, query: string): Mark[] {
  const marks: Mark[] = [];
  for (const { index, 0: found } of query ? text.matchAll(patternFor(query)) : []) {
    if (
      marks.push({
        from: index,
        to: index + found.length,
        style: { color: 'attention', inverse: true, underline: true, tint: undefined },
      }) >= MAX_MATCHES
    )
      break;
  }
  return marks;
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
const laidOut = new WeakMap<Row, { inputs: unknown[]; lines: Line[] }>();

function keptCodeLines(row: CodeRow, review: ReviewState, width: number): Line[] {
  const inputs = [width, review.languages, review.expanded, review.search.text];
  const known = laidOut.get(row);
  if (known?.inputs.every((input, index) => input === inputs[index])) return known.lines;
  const lines = codeRowLines(row, review, width);
  laidOut.set(row, { inputs, lines });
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

function commentLines(
  { comment, isPlaced }: Extract<Row, { kind: 'comment' }>,
  { editing }: ReviewState,
  width: number,
): Drawn {
  const bar = [gap(width < 60 ? 0 : 4), span('┃ ', 'code')];
  const room = Math.min(100, width - lineWidth(bar));
  const lines = isPlaced
    ? comment.to > comment.from
      ? `Lines ${comment.from} to ${comment.to}`
      : ''
    : `${describePlace(comment)}, which is not in this diff`;
  const place = lines ? paragraph(lines, room, 'muted') : [];
  const barred = (text: Line[]): Line[] => [...place, ...text].map((line) => [...bar, ...line]);
  if (editing?.id !== comment.id) return { lines: barred(paragraph(comment.text, room, 'code')) };
  const { rows, caret } = layOutField(editing.field, room, EDITOR_LINES);
  const typed = editing.field.text ? rows.map(({ text }) => [span(text)]) : [[muted('Your comment for the agent')]];
  return { lines: barred(typed), caret: { x: lineWidth(bar) + caret.x, y: place.length + caret.y } };
}

function findingLines(
  { comment: { finding }, isPlaced }: Extract<Row, { kind: 'finding' }>,
  { review }: ReviewState,
  width: number,
): Line[] {
  const color = finding.severity === 'blocking' ? 'danger' : 'attention';
  const bar = [gap(width < 60 ? 0 : 4), span('┊ ', color)];
  const room = Math.min(100, width - lineWidth(bar));
  const label = wrap([bold(finding.severity, color), muted(` · a model’s finding (${review?.verdict?.by})`)], room);
  return [...label, ...paragraph(isPlaced ? finding.text : describeFinding(finding), room)].map((line) => [
    ...bar,
    ...line,
  ]);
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
      return { lines: findingLines(row, review, width) };
    case 'comment':
      return commentLines(row, review, width);
  }
}
