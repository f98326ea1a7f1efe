// Finds the same key or list item in several versions of a frontmatter.
import { isMap, type MarkdownFile } from '../../format/frontmatter/document.ts';
import { type Layout, type LayoutEntry, type LayoutNode, readLayout } from '../../format/frontmatter/layout.ts';
import type { KnownKeys } from './kinds.ts';

/** A value with where it stands. The root has no `entry`. */
export type Place = { layout: Layout; value: unknown; node: LayoutNode | undefined; entry?: LayoutEntry };

export function rootOf(file: MarkdownFile): Place {
  const layout = readLayout(file.parts.yaml);
  return { layout, value: file.values, node: layout.root };
}

export function childAt(place: Place | undefined, key: string): Place | undefined {
  const entry = place?.node?.entries.find((each) => each.key === key);
  if (!place || !entry || !isMap(place.value)) return undefined;
  return { layout: place.layout, value: place.value[key], node: entry.value, entry };
}

export function keysAt(place: Place | undefined): string[] {
  return place?.node?.entries.flatMap(({ key }) => key ?? []) ?? [];
}

export function itemsAt(place: Place | undefined): Place[] {
  if (place?.node?.kind !== 'list' || !Array.isArray(place.value)) return [];
  const { layout, value } = place;
  return place.node.entries.map((entry, index) => ({ layout, value: value[index], node: entry.value, entry }));
}

/** Gives a function that finds an item's counterpart in `list`. */
export function itemFinder(list: Place | undefined, known: KnownKeys): (item: Place) => Place | undefined {
  const items = itemsAt(list);
  const finders = (known.identity ?? []).map((keys) => {
    const identify = ({ value }: Place): string =>
      JSON.stringify(isMap(value) ? keys.map((key) => value[key]) : [value]);
    const index = new Map(items.map((item) => [identify(item), item]));
    return (item: Place) => index.get(identify(item));
  });
  return (item) => finders.map((find) => find(item)).find(Boolean);
}
