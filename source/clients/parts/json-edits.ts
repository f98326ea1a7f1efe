// Adds to JSON text and takes out again, as exact inverses. jsonc-parser's own edits would reformat the lines around.
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser/lib/esm/main.js';
import { lineEndOf, Unusable } from './part.ts';

export type Path = Array<string | number>;

export const EMPTY_JSON = '{}\n';

function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  // A space in place of a byte order mark keeps the offsets.
  const tree = parseTree(text.replace(/^\ufeff/, ' '), errors, { disallowComments: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    const cause = printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    throw new Unusable(`is not valid JSON (line ${line}: ${cause})`);
  }
  if (tree?.type !== 'object') throw new Unusable('does not hold a JSON object');
  return tree;
}

/** Of a repeated key the last one counts, as it does for the clients. */
function nodeAt(text: string, path: Path): Node | undefined {
  return path.reduce<Node | undefined>((node, step) => {
    if (typeof step === 'number') return node?.type === 'array' ? node.children?.[step] : undefined;
    if (node?.type !== 'object') return undefined;
    return node.children?.findLast((property) => property.children?.[0]?.value === step)?.children?.[1];
  }, treeOf(text));
}

const endOf = (node: Node): number => node.offset + node.length;

export function valueAt(text: string, path: Path): unknown {
  const node = nodeAt(text, path);
  return node && JSON.parse(text.slice(node.offset, endOf(node)));
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

function append(text: string, parent: Node, key: string | undefined, value: unknown): string {
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const last = parent.children?.at(-1);
  const outer = indentAt(text, parent.offset);
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const isInline = last && !text.slice(parent.offset, last.offset).includes('\n');
  const newLine = lineEndOf(text) + (last ? indentAt(text, last.offset) : outer + unit);
  const item = isInline
    ? ` ${label}${JSON.stringify(value)}`
    : `\n${label}${JSON.stringify(value, undefined, unit)}`.replaceAll('\n', newLine);
  if (last) return `${text.slice(0, endOf(last))},${item}${text.slice(endOf(last))}`;
  return text.slice(0, parent.offset + 1) + item + lineEndOf(text) + outer + text.slice(endOf(parent) - 1);
}

/** Adds to the object at `path` under `key`, or without one to the list there. Creates what is missing on the way. */
export function insert(text: string, path: Path, key: string | undefined, value: unknown): string {
  const parent = nodeAt(text, path);
  if (!parent)
    return insert(text, path.slice(0, -1), String(path.at(-1)), key === undefined ? [value] : { [key]: value });
  if (parent.type !== (key === undefined ? 'array' : 'object'))
    throw new Unusable(`has a "${path.join('.')}" that is no ${key === undefined ? 'list' : 'object'}`);
  return append(text, parent, key, value);
}

export function replace(text: string, path: Path, value: string): string {
  const node = nodeAt(text, path);
  return node ? text.slice(0, node.offset) + JSON.stringify(value) + text.slice(endOf(node)) : text;
}

/** Takes out the value at `path`, and each list or object that this leaves empty. */
export function cut(text: string, path: Path): string {
  const node = nodeAt(text, path);
  const parent = nodeAt(text, path.slice(0, -1));
  if (!node || !parent?.children) return text;
  const item = node.parent?.type === 'property' ? node.parent : node;
  const place = parent.children.findIndex(({ offset }) => offset === item.offset);
  const [previous, next] = [parent.children[place - 1], parent.children[place + 1]];
  if (previous) return text.slice(0, endOf(previous)) + text.slice(endOf(item));
  if (next) return text.slice(0, item.offset) + text.slice(next.offset);
  return path.length > 1 ? cut(text, path.slice(0, -1)) : EMPTY_JSON;
}
