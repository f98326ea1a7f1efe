import { EVENT_ID, type Event, getScalarValue, SCALAR_STYLE } from 'js-yaml';

export type FieldPath = ReadonlyArray<string | number>;

/** Where a field starts, and whether YAML took a `#` right after it for a comment. */
type Position = { path: FieldPath; offset: number; isCutAtHash: boolean };

type Open = { isList: boolean; count: number; key: string; keyStart: number; keyEnd: number };

function startOf(event: Event): number {
  if (event.type === EVENT_ID.SCALAR) return event.valueStart;
  if (event.type === EVENT_ID.ALIAS) return event.anchorStart;
  return 'start' in event ? event.start : -1;
}

/** A file may have a million positions, so they share one `path` array, which is valid only until the next is read. */
export function* fieldPositions(source: string, events: Event[]): Generator<Position> {
  const path: Array<string | number> = [];
  const open: Open[] = [];
  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      open.pop();
      continue;
    }
    const parent = open.at(-1);
    if (parent) path.splice(open.length - 1, Infinity, parent.isList ? parent.count : parent.key);
    const scalar = event.type === EVENT_ID.SCALAR ? event : undefined;
    if (parent && !parent.isList && parent.count % 2 === 0) {
      parent.key = scalar ? getScalarValue(source, scalar) : '';
      parent.keyStart = startOf(event);
      parent.keyEnd = scalar?.valueEnd ?? parent.keyStart;
    } else if (parent) {
      const end = scalar && scalar.valueEnd >= 0 ? scalar.valueEnd : parent.keyEnd;
      const isCutAtHash = scalar?.style === SCALAR_STYLE.PLAIN && /^:? +#[^\s#]/.test(source.slice(end, end + 80));
      yield { path, offset: parent.isList ? startOf(event) : parent.keyStart, isCutAtHash };
    }
    if (parent) parent.count++;
    if (event.type === EVENT_ID.SEQUENCE || event.type === EVENT_ID.MAPPING) {
      open.push({ isList: event.type === EVENT_ID.SEQUENCE, count: 0, key: '', keyStart: 0, keyEnd: 0 });
    }
  }
}
