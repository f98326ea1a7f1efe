// A Markdown plan as a flat list of headings, list items and other lines.
// Plans are typed loosely, and an error must give its line, so this reads line by line and not by CommonMark's rules.
import { stripVTControlCharacters } from 'node:util';
import { FileFault } from '../../format/frontmatter/fault.ts';
import { codeTracker } from '../../format/frontmatter/markdown-lines.ts';

export type Entry = {
  /** `code` also stands for HTML comments. A blank line is `text` with none. */
  kind: 'heading' | 'item' | 'rule' | 'text' | 'code';
  line: number;
  indent: number;
  /** Of a heading. */
  level: number;
  /** Without its bullet and checkbox. An item's wrapped lines are joined. */
  text: string;
  /** What is in its checkbox, if it has one. */
  mark?: string | undefined;
  /** Its checkbox or its number is followed by `*`. */
  isOptional?: boolean;
  /** Its number in an ordered list. */
  number?: string | undefined;
  /** As it was typed. */
  raw: string;
};

/** The level of a line that is all bold, and so serves as a heading. */
export const BOLD_LEVEL = 7;

const FRONTMATTER = /^---[ \t]*\n[\w-]+:.*\n(?:.*\n){0,200}?---[ \t]*$/m;
const HEADING = /^(#{1,6})\s+(.+)$/s;
const BOLD_LINE = /^(\*\*|__)((?:(?!\1).)+)\1[:：]?$/s;
const RULE = /^([-*_=])(?: ?\1){2,}$/;
const BULLET = /^(?:[-*+•]|(\d{1,9})[.)])(?:\s+|(?=\[))/;
const CHECKBOX = /^\\?[[［]\s?([xXｘ✓✔✅~/>!?-]?)\ufe0f?\s?\\?[\]］](?!\()(\\?\*(?=\s))?\s*(?=\S)/u;
/** A line such as `**Files**: …` or `_Requirements: 1.1_`, a quote or a table. It is not part of the title above it. */
const DETAIL = /^(?:[>|<]|[*_]{1,2}[^*_]{1,40}[*_]{0,2}[:：]|\p{Lu}[\p{L} ]{0,24}:(?:\s|$))/u;
/** A line that breaks off in the middle of a phrase or a bracket. */
const UNFINISHED =
  /(?:[,、，&+→]| [-–—/]|\([^)]*| (?:a|an|the|and|or|of|to|in|on|for|with|from|by|as|at|into|via|that|using|e\.g\.))$/;
const SENTENCE_END = /[.!?:。！？：][*_)]*$/;
const NOTE_START = /^[*_]*(?:[\p{Lu}（]|https?:)/u;
/** A line this long may have been wrapped for its length alone. */
const FULL_LINE = 60;
const STARRED_NUMBER = /^(\d[\d.]{0,20})\\?\*(?=\s)/;
const UNSPACED_SCRIPT = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}、。ー]{2}$/u;

function withCheckbox(text: string): Pick<Entry, 'text' | 'mark' | 'isOptional'> {
  const [box = '', mark, star] = CHECKBOX.exec(text) ?? [];
  const rest = text.slice(box.length);
  const unstarred = box ? rest.replace(STARRED_NUMBER, '$1') : rest;
  return { text: unstarred, mark, isOptional: star !== undefined || unstarred !== rest };
}

function readLine(raw: string, line: number): Entry {
  const text = raw.trim().replaceAll('\u00a0', ' ');
  const indent = raw.search(/\S|$/);
  const plain: Entry = { kind: 'text', line, indent, level: 0, text, raw };
  if (RULE.test(text)) return { ...plain, kind: 'rule' };
  const [, hashes, title = ''] = HEADING.exec(text) ?? [];
  if (hashes) return { ...plain, ...withCheckbox(title.replace(/ #+$/, '')), kind: 'heading', level: hashes.length };
  const bold = indent === 0 ? BOLD_LINE.exec(text)?.[2] : undefined;
  if (bold) return { ...plain, ...withCheckbox(bold.replace(/[:：]$/, '')), kind: 'heading', level: BOLD_LEVEL };
  const [bullet = '', number] = BULLET.exec(text) ?? [];
  const item = withCheckbox(text.slice(bullet.length));
  return bullet || item.mark !== undefined ? { ...plain, ...item, kind: 'item', number } : plain;
}

/** Whether `line` is the rest of a wrapped title, and not a note under it. */
function continuesTitle(above: string, line: string): boolean {
  const ending = above.slice(-200);
  if (UNFINISHED.test(ending)) return true;
  if (SENTENCE_END.test(ending) || NOTE_START.test(line)) return false;
  return above.length >= FULL_LINE || (/^\p{L}/u.test(line) && !SENTENCE_END.test(line.slice(-200)));
}

const isPlainText = ({ kind, text }: Entry): boolean => kind === 'text' && text !== '' && !DETAIL.test(text);

/** Makes `entry` part of the one above it, if it is an item's wrapped line or a heading's underline. */
function joinToPrevious(previous: Entry, entry: Entry, above: string): boolean {
  if (previous.kind === 'item' && isPlainText(entry) && continuesTitle(above, entry.text)) {
    previous.text += UNSPACED_SCRIPT.test(above.slice(-1) + entry.text[0]) ? entry.text : ` ${entry.text}`;
  } else if (previous.kind === 'text' && previous.text && previous.indent === 0 && /^(=+|-+)$/.test(entry.text)) {
    if (DETAIL.test(previous.text)) return false;
    [previous.kind, previous.level] = ['heading', entry.text.startsWith('=') ? 1 : 2];
  } else {
    return false;
  }
  previous.raw += `\n${entry.raw}`;
  return true;
}

/** Gives a function that is fed each line in turn, and says whether it is in a code block or an HTML comment. */
function hiddenTracker(): (line: string) => boolean {
  const isCode = codeTracker();
  let isInComment = false;
  return (line) => {
    if (!isInComment && isCode(line)) return true;
    const isHidden = isInComment || line.trimStart().startsWith('<!--');
    isInComment = isHidden && !line.includes('-->');
    return isHidden;
  };
}

function withPlainIndent(line: string): string {
  return line.replace(/^\s+/, (gap) => gap.replaceAll('\t', '    ').replaceAll('\u3000', '  ').replace(/\s/g, ' '));
}

const asCode = (raw: string, line: number, indent: number): Entry => ({
  kind: 'code',
  line,
  indent,
  level: 0,
  text: '',
  raw,
});

export function readEntries(text: string): Entry[] {
  const match = FRONTMATTER.exec(text.slice(0, 20_000));
  const frontmatter = match?.index === 0 ? match[0].split('\n') : [];
  // A NUL would make git take the task's file for a binary one.
  const typed = text.split('\n').map((line) => line.replaceAll('\0', '').trimEnd());
  // A plan that was saved from a terminal may have colours, which would hide its headings and checkboxes.
  const lines = typed.map((line) => withPlainIndent(stripVTControlCharacters(line)));
  const isHidden = hiddenTracker();
  const entries =
    match?.index === 0 ? [asCode(['```yaml', ...typed.slice(1, frontmatter.length - 1), '```'].join('\n'), 1, 0)] : [];
  /** The line that opened the code block or comment that is being read. */
  let opening: Entry | undefined;
  /** The item that the lines since have followed with no gap. They are its note, indented or not. */
  let noted: Entry | undefined;
  for (const [index, raw] of lines.entries()) {
    if (index < frontmatter.length) continue;
    const entry = readLine(raw, index + 1);
    const previous = entries.at(-1);
    opening = isHidden(raw) ? (opening ?? entry) : undefined;
    if (opening || !isPlainText(entry)) noted = !opening && entry.kind === 'item' ? entry : undefined;
    else if (noted) entry.indent = Math.max(entry.indent, noted.indent + 2);
    // Tabs have a meaning in code, so they stay unless the block itself is indented with them.
    const code = opening && !typed[opening.line - 1]?.startsWith('\t') ? (typed[index] ?? raw) : raw;
    if (opening) entries.push(asCode(code, entry.line, opening.indent));
    else if (/^<{7}( |$)/.test(raw)) throw new FileFault('It has conflict markers from a merge.', entry.line);
    else if (!previous || !joinToPrevious(previous, entry, lines[index - 1] ?? '')) entries.push(entry);
  }
  const isTask = (raw: string): boolean => readLine(raw, 0).mark !== undefined || /^#+ Task \d/.test(raw);
  if (opening && isHidden('') && lines.slice(opening.line).some(isTask)) {
    throw new FileFault('This code block or comment is never closed, and hides the tasks below it.', opening.line);
  }
  return entries;
}

export function isBlank({ kind, text }: Entry): boolean {
  return kind === 'text' && !text;
}

export function isCheckbox({ kind, mark }: Entry): boolean {
  return kind === 'item' && mark !== undefined;
}

/** The entries as Markdown again: moved to the left margin, with single blank lines and no rules. */
export function markdownOf(entries: Entry[]): string {
  const kept = entries.filter((entry) => entry.kind !== 'rule');
  let margin = Number.POSITIVE_INFINITY;
  const lines = kept.flatMap((entry, index) => {
    if (isBlank(entry)) return isBlank(kept[index - 1] ?? entry) ? [] : [''];
    margin = Math.min(margin, entry.indent);
    return entry.raw.split('\n').map((line) => line.slice(Math.min(margin, line.search(/\S|$/))));
  });
  return lines.join('\n').trimEnd();
}
