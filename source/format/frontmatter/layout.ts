// Where each key, value and comment stands in a YAML source.
import { type CST, Parser } from 'yaml';

export type Span = { start: number; end: number };

export type LayoutNode = Span & {
  kind: 'map' | 'list' | 'scalar' | 'block-scalar';
  isFlow: boolean;
  entries: LayoutEntry[];
};

/** A key with its value, or a list's item. `valueFrom` is just after its `:` or `-`, or `start` if it has none. */
export type LayoutEntry = Span & { key: string | undefined; valueFrom: number; value: LayoutNode | undefined };

export type Layout = {
  source: string;
  root: LayoutNode | undefined;
  comments: Span[];
  anchors: Array<Span & { name: string }>;
  aliases: Array<Span & { name: string }>;
};

const FILLERS = new Set(['space', 'newline', 'comment', 'comma']);
const spanOf = ({ offset, source }: { offset: number; source: string }): Span => ({
  start: offset,
  end: offset + source.length,
});

function noteComments(layout: Layout, tokens: CST.Token[] = []): void {
  for (const token of tokens) if (token.type === 'comment') layout.comments.push(spanOf(token));
}

function readEntry(layout: Layout, { start, key, sep = [], value }: CST.CollectionItem, inMap: boolean): LayoutEntry[] {
  noteComments(layout, [...start, ...sep]);
  const marks = [...start, ...sep].filter((token) => !FILLERS.has(token.type));
  const keyNode = readNode(layout, key);
  const valueNode = readNode(layout, value);
  const spans = [...marks.map(spanOf), keyNode, valueNode].filter((span) => span !== undefined);
  if (spans.length === 0) return [];
  for (const mark of marks) {
    if (mark.type === 'anchor') layout.anchors.push({ ...spanOf(mark), name: mark.source.slice(1) });
  }
  const from = Math.min(...spans.map((span) => span.start));
  const indicator = marks.find((token) => token.type === 'map-value-ind' || token.type === 'seq-item-ind');
  const entry = {
    start: from,
    end: Math.max(...spans.map((span) => span.end)),
    valueFrom: indicator ? indicator.offset + 1 : from,
  };
  // In a flow list, the parser may file a lone value under `key`.
  if (!indicator && !inMap) return [{ key: undefined, value: valueNode ?? keyNode, ...entry }];
  const name = keyNode && layout.source.slice(keyNode.start, keyNode.end).replace(/^(["'])(.*)\1$/, '$2');
  return [{ key: name, value: valueNode, ...entry }];
}

function readNode(layout: Layout, token: CST.Token | null | undefined): LayoutNode | undefined {
  switch (token?.type) {
    case 'block-map':
    case 'block-seq': {
      const entries = token.items.flatMap((item) => readEntry(layout, item, token.type === 'block-map'));
      const span = { start: entries[0]?.start ?? token.offset, end: entries.at(-1)?.end ?? token.offset };
      return { kind: token.type === 'block-map' ? 'map' : 'list', isFlow: false, entries, ...span };
    }
    case 'flow-collection': {
      const entries = token.items.flatMap((item) => readEntry(layout, item, token.start.source === '{'));
      noteComments(layout, token.end);
      const end = (token.end[0]?.offset ?? token.offset) + 1;
      return { start: token.offset, end, kind: token.start.source === '{' ? 'map' : 'list', isFlow: true, entries };
    }
    case 'block-scalar': {
      noteComments(layout, token.props);
      const header = token.props.map((each) => ('source' in each ? each.source : '')).join('');
      // With `|+` the blank lines at the end belong to the value.
      const text = /^.\d?\+/.test(header)
        ? (header + token.source).replace(/\r?\n$/, '')
        : (header + token.source).trimEnd();
      return { start: token.offset, end: token.offset + text.length, kind: 'block-scalar', isFlow: false, entries: [] };
    }
    case 'alias':
    case 'scalar':
    case 'single-quoted-scalar':
    case 'double-quoted-scalar':
      noteComments(layout, token.end);
      if (token.type === 'alias') layout.aliases.push({ ...spanOf(token), name: token.source.slice(1) });
      return token.source ? { kind: 'scalar', isFlow: true, entries: [], ...spanOf(token) } : undefined;
    default:
      return undefined;
  }
}

export function readLayout(source: string): Layout {
  const layout: Layout = { source, root: undefined, comments: [], anchors: [], aliases: [] };
  for (const token of new Parser().parse(source)) {
    if (token.type === 'document') layout.root = readNode(layout, token.value);
  }
  layout.comments.sort((left, right) => left.start - right.start);
  return layout;
}
