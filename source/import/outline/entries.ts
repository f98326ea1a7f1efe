// A Markdown plan as a flat list of headings, list items and other lines.
// Plans are typed loosely, and an error must give its line, so this reads line by line and not by CommonMark's rules.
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
  /** Its checkbox is followed by `*`. */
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
const UNSPACED_SCRIPT = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}、。ー]{2}$/u;

function withCheckbox(text: string): Pick<Entry, 'text' | 'mark' | 'isOptional'> {
  const [box = '', mark, star] = CHECKBOX.exec(text) ?? [];
  return { text: text.slice(box.length), mark, isOptional: star !== undefined };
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

/** Makes `entry` part of the one above it, if it is an item's wrapped line or a heading's underline. */
function joinToPrevious(previous: Entry, entry: Entry, lastCharacter: string): boolean {
  if (previous.kind === 'item' && entry.kind === 'text' && entry.text && !DETAIL.test(entry.text)) {
    previous.text += UNSPACED_SCRIPT.test(lastCharacter + entry.text[0]) ? entry.text : ` ${entry.text}`;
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

export function readEntries(text: string): Entry[] {
  const frontmatter = FRONTMATTER.exec(text.slice(0, 20_000));
  const firstLine = frontmatter?.index === 0 ? frontmatter[0].split('\n').length : 0;
  const lines = text.split('\n').map((line) => withPlainIndent(line).trimEnd());
  const isHidden = hiddenTracker();
  const entries: Entry[] = [];
  /** The line that opened the code block or comment that is being read. */
  let opening: Entry | undefined;
  for (const [index, raw] of lines.entries()) {
    if (index < firstLine) continue;
    const entry = readLine(raw, index + 1);
    const previous = entries.at(-1);
    opening = isHidden(raw) ? (opening ?? entry) : undefined;
    if (opening) entries.push({ kind: 'code', line: entry.line, indent: opening.indent, level: 0, text: '', raw });
    else if (/^<{7}( |$)/.test(raw)) throw new FileFault('It has conflict markers from a merge.', entry.line);
    else if (!previous || !joinToPrevious(previous, entry, lines[index - 1]?.at(-1) ?? '')) entries.push(entry);
  }
  if (opening && isHidden('') && lines.slice(opening.line).some((raw) => readLine(raw, 0).mark !== undefined)) {
    throw new FileFault('This code block or comment is never closed, and hides the tasks below it.', opening.line);
  }
  return entries;
}

export function isBlank({ kind, text }: Entry): boolean {
  return kind === 'text' && !text;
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
