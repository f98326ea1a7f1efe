import type { Values } from '../../format/frontmatter/document.ts';
import { parseTime } from '../../model/time.ts';
import { shorten } from '../../text/length.ts';
import type { Detail } from '../source.ts';
import type { Warning } from '../warnings.ts';

function textOf(value: unknown): string | undefined {
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined;
}

/** A source record. Whatever a reader doesn't take from it is left for the body, so no field can be forgotten. */
export class Fields {
  private readonly left: Map<string, unknown>;

  constructor(
    values: Values,
    readonly warnings: Warning[] = [],
  ) {
    this.left = new Map(Object.entries(values));
  }

  /** A value that `parse` can't read stays, with a warning. */
  take<T>(key: string, parse: (value: unknown) => T | undefined, expected: string): T | undefined {
    const value = this.left.get(key) ?? '';
    const parsed = value === '' ? undefined : parse(value);
    if (value === '' || parsed !== undefined) this.left.delete(key);
    else {
      const text = `${key} is ${shorten(JSON.stringify(value), 40)}, not ${expected}. It is kept in the body.`;
      this.warnings.push({ kind: 'value', text });
    }
    return parsed;
  }

  text(key: string): string | undefined {
    return this.take(key, textOf, 'text')?.trim() || undefined;
  }

  /** Keeps the indentation of its first line. */
  markdown(key: string): string {
    return this.take(key, textOf, 'text') ?? '';
  }

  number(key: string): number | undefined {
    const parse = (value: unknown): number | undefined =>
      Number.isFinite(Number(textOf(value))) ? Number(value) : undefined;
    return this.take(key, parse, 'a number');
  }

  time(key: string, parse: typeof parseTime = parseTime): string | null {
    return this.take(key, (value) => parse(textOf(value) ?? ''), 'a time such as 2026-10-17 09:30') ?? null;
  }

  /** One value counts as a list of one. */
  list<T>(key: string, parse: (item: unknown) => T | undefined, expected: string): T[] {
    const items = [this.left.get(key)].flat().filter((item) => (item ?? '') !== '');
    const parsed = items.map(parse);
    this.left.set(
      key,
      items.filter((_, index) => parsed[index] === undefined),
    );
    this.take(key, (bad) => (Array.isArray(bad) && bad.length === 0) || undefined, expected);
    return parsed.filter((item) => item !== undefined);
  }

  texts(key: string): string[] {
    return this.list(key, (item) => textOf(item)?.trim(), 'a list of texts').filter(Boolean);
  }

  /** For bookkeeping that the board works out for itself. */
  discard(...keys: string[]): void {
    for (const key of keys) this.left.delete(key);
  }

  rest(): Detail[] {
    return [...this.left];
  }
}
