// Colours code, a block of lines at a time, as it comes into sight.

import { createLowlight } from 'lowlight';
import type { Style } from '../text/line.ts';
import type { Language } from './languages.ts';
import type { DiffLine, Hunk, Mark } from './types.ts';

type Tree = ReturnType<typeof lowlight.highlight>;

const lowlight = createLowlight();

/** A block ends at the first top-level line after the minimum, where a grammar can start afresh. */
const BLOCK_LINES = { minimum: 20, maximum: 60 };
/** Grammars can take quadratic time on one line. */
const MAX_LINE_LENGTH = 500;

const SCOPES: Array<[Style, string]> = [
  [{ color: 'code' }, 'keyword doctag template-tag selector-tag name'],
  [{ color: 'string' }, 'string regexp code link'],
  [{ color: 'attention' }, 'number literal symbol bullet meta variable'],
  [{ color: 'accent' }, 'title section built_in type attribute selector-class selector-id'],
  [{ color: 'muted', italic: true }, 'comment quote'],
  [{}, 'subst'],
];
const STYLES = new Map<string, Style>(
  SCOPES.flatMap(([style, names]) => names.split(' ').map((name) => [`hljs-${name}`, style] as const)),
);

const coloured = new WeakMap<DiffLine, Mark[]>();

export async function loadLanguage({ name, load }: Language): Promise<void> {
  lowlight.register(name, (await load()).default);
  // The first use compiles the grammar, which had better happen here than on a key.
  lowlight.highlight(name, 'a');
}

function marksByLine(tree: Tree): Mark[][] {
  const lines: Mark[][] = [[]];
  let at = 0;
  const visit = (nodes: Tree['children'], style: Style | undefined): void => {
    for (const node of nodes) {
      if (node.type === 'element')
        visit(node.children, STYLES.get(String(node.properties.className).split(',')[0] ?? '') ?? style);
      for (const [index, part] of node.type === 'text' ? node.value.split('\n').entries() : []) {
        if (index > 0) {
          lines.push([]);
          at = 0;
        }
        if (style) lines.at(-1)?.push({ from: at, to: at + part.length, style });
        at += part.length;
      }
    }
  };
  visit(tree.children, undefined);
  return lines;
}

function blockAround(lines: DiffLine[], wanted: number): DiffLine[] {
  let start = 0;
  for (const [index, { text }] of lines.entries()) {
    const length = index - start;
    const isFreshStart = length >= BLOCK_LINES.minimum && lines[index - 1]?.text === '' && /^\S/.test(text);
    if (!isFreshStart && length < BLOCK_LINES.maximum) continue;
    if (index > wanted) return lines.slice(start, index);
    start = index;
  }
  return lines.slice(start);
}

/** The language must have been loaded. The two sides are coloured apart, since only each alone is a program. */
export function syntaxOf(line: DiffLine, { lines }: Hunk, language: string): Mark[] {
  if (!coloured.has(line)) {
    const isOld = line.sign === '-';
    const side = blockAround(lines, lines.indexOf(line)).filter(({ sign }) => sign !== (isOld ? '+' : '-'));
    const code = side.map(({ text }) => (text.length > MAX_LINE_LENGTH ? '' : text)).join('\n');
    const startsInComment = /^\s*\*[\s/]/.test(code) && code.includes('*/');
    const marks = marksByLine(lowlight.highlight(language, `${startsInComment ? '/*' : ''}\n${code}`));
    for (const [index, each] of side.entries()) {
      if (!isOld || each.sign === '-') coloured.set(each, marks[index + 1] ?? []);
    }
  }
  return coloured.get(line) ?? [];
}
