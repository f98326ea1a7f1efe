import { EVENT_ID, type Event, getScalarValue, SCALAR_STYLE } from 'js-yaml';
import { type Fault, FileFault, lineAt } from './fault.ts';
import { checkConflictMarkers } from './markdown-lines.ts';
import { bodyOf, type FileParts, splitFile } from './split.ts';
import { parseYaml } from './yaml-values.ts';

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
function* fieldPositions(source: string, events: Event[]): Generator<Position> {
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

export type Values = Record<string, unknown>;

export function isMap(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export const asMap = (value: unknown): Values | undefined => (isMap(value) ? value : undefined);

/** Keys whose values may well hold a `#`. After any other, it starts a real comment. */
const KEYS_WITH_HASHES = new Set([
  'title',
  'name',
  'text',
  'reason',
  'question',
  'label',
  'labels',
  'acceptance',
  'color',
  'dependsOn',
]);
const MOST_WARNINGS = 20;

function fieldName(path: FieldPath): string {
  return path.map((step, index) => (typeof step === 'number' ? `[${step}]` : `${index ? '.' : ''}${step}`)).join('');
}

/** A Markdown file with its frontmatter parsed, and the faults found in it so far. */
export class MarkdownFile {
  readonly parts: FileParts;
  readonly values: Values;
  readonly faults: Fault[];
  readonly bytes: number;
  /** How many unknown keys its readers have met so far. */
  unknownKeys = 0;
  private readonly events: Event[];
  private readonly firstLine: number;

  constructor(text: string) {
    this.bytes = Buffer.byteLength(text);
    this.faults = checkConflictMarkers(text);
    this.parts = splitFile(text);
    this.firstLine = lineAt(text, this.parts.open.length);
    const { value, events } = parseYaml(this.parts.yaml, this.firstLine);
    if (value !== null && !isMap(value)) {
      throw new FileFault(
        'The frontmatter must be lines of `key: value`, with a space after the colon.',
        this.firstLine,
      );
    }
    this.values = value ?? {};
    this.events = events;
    if (!this.parts.close) this.warnOfKeysInBody();
    if (/ #[^\s#]/.test(this.parts.yaml)) this.warnOfCutValues();
  }

  get hasAliases(): boolean {
    return this.events.some(({ type }) => type === EVENT_ID.ALIAS);
  }

  get body(): string {
    return bodyOf(this.parts);
  }

  /** The line of that field or, if it is missing, of the nearest one around it. */
  lineOf(path: FieldPath): number {
    if (path.length === 0) return 1;
    for (const each of fieldPositions(this.parts.yaml, this.events)) {
      const isIt = each.path.length === path.length && each.path.every((step, index) => step === path[index]);
      if (isIt && each.offset >= 0) return this.lineAtOffset(each.offset);
    }
    return this.lineOf(path.slice(0, -1));
  }

  fault(path: FieldPath, reason: string): FileFault {
    return new FileFault(`${fieldName(path)} ${reason}`, this.lineOf(path), String(path[0]));
  }

  warn(path: FieldPath, reason: string): void {
    if (this.faults.length >= MOST_WARNINGS) return;
    this.faults.push({
      line: this.lineOf(path),
      field: String(path[0]),
      severity: 'warning',
      reason: `${fieldName(path)} ${reason}`,
    });
  }

  private lineAtOffset(offset: number): number {
    return this.firstLine + lineAt(this.parts.yaml, offset) - 1;
  }

  private warnOfKeysInBody(): void {
    const { rest } = this.parts;
    const key = /^ {0,4}(title|taskStatus|priority): /m.exec(rest);
    if (!key || !/^ {0,4}---\s*$/m.test(rest.slice(key.index, key.index + 10_000))) return;
    const reason = 'These keys are read as Markdown. To make them frontmatter, start the file with a line of only ---.';
    this.faults.push({ line: lineAt(rest, key.index), field: key[1] ?? null, severity: 'warning', reason });
  }

  private warnOfCutValues(): void {
    for (const { path, isCutAtHash } of fieldPositions(this.parts.yaml, this.events)) {
      if (isCutAtHash && KEYS_WITH_HASHES.has(path.findLast((step) => typeof step === 'string') ?? '')) {
        this.warn(path, 'is cut at the #, where YAML starts a comment. Quote the whole value to keep the rest.');
      }
    }
  }
}
