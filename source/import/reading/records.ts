// A source's records, from YAML or JSON, and taking their fields one by one.

import { findNodeAtLocation, type ParseError, parse as parseLeniently, parseTree } from 'jsonc-parser/lib/esm/main.js';
import { isMap, type Values } from '../../format/frontmatter/document.ts';
import { FileFault, lineAt } from '../../format/frontmatter/fault.ts';
import { splitFile } from '../../format/frontmatter/split.ts';
import { parseYaml } from '../../format/frontmatter/yaml-values.ts';
import { messageOf } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import type { HistoryEntry } from '../../model/task.ts';
import { formatTime, parseTime } from '../../model/time.ts';
import { shorten } from '../../text/length.ts';
import type { Detail } from '../source.ts';
import type { Warning } from '../warnings.ts';
import { detailList, paragraphs } from './markdown.ts';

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
    const unread = items.filter((_, index) => parsed[index] === undefined);
    this.left.set(key, unread);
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

export type UndatedEntry = Omit<HistoryEntry, 'at'> & { at: string | null };

/** The first time that is given, or else now. For the few keys that must have one. */
export function firstKnownTime(...times: Array<string | null | undefined>): string {
  return times.find(Boolean) ?? formatTime();
}

/** A note for the history. Whatever else the comment has, an unreadable time too, follows its text. */
export function commentEntry(comment: Fields, timeKey: string, text: string, authorKey = 'author'): UndatedEntry {
  const at = comment.time(timeKey);
  const by = comment.text(authorKey);
  return { at, ...(by && { by }), reason: paragraphs(text, detailList(comment.rest())) };
}

const quoted = (text: string): string => JSON.stringify(text.trim());

/** Backlog.md takes `@name` without quotes, which YAML doesn't. */
function quoteNames(yaml: string): string {
  return yaml
    .replace(/^([\w-]+: +| *- +)(@.*)$/gm, (_, lead: string, name: string) => lead + quoted(name))
    .replace(/^([\w-]+: +\[)(.*)\] *$/gm, (_, lead: string, items: string) => {
      return `${lead}${items.replace(/(?<=^|,) *@[^,'"]*(?=,|$)/g, quoted)}]`;
    });
}

/** A title typed by hand may hold `: `, or ` #`, where YAML would cut it. */
function quoteTitle(yaml: string): string {
  return yaml.replace(/^title: +([^\s'"|>].*)$(?!\n+[ \t]+\S)/m, (_, title: string) => `title: ${quoted(title)}`);
}

export function readValues(yaml: string, firstLine = 1): Values {
  let value: unknown;
  try {
    ({ value } = parseYaml(quoteTitle(yaml), firstLine));
  } catch {
    ({ value } = parseYaml(quoteNames(quoteTitle(yaml)), firstLine));
  }
  if (value === null || isMap(value)) return value ?? {};
  throw new FileFault('The YAML must be lines of `key: value`.', firstLine);
}

export function readDocument(text: string): { values: Values; markdown: string } {
  const { open, yaml, rest } = splitFile(text);
  return { values: readValues(yaml, lineAt(text, open.length)), markdown: rest };
}

function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > LIMITS.frontmatterDepth || Object.values(value).some((child) => isTooDeep(child, depth + 1));
}

/** `JSON.parse` doesn't always say where it failed. */
function lineOfError(text: string): number | null {
  const errors: ParseError[] = [];
  try {
    if (text.includes('\n')) parseLeniently(text, errors, { disallowComments: true });
  } catch {
    // This parser recurses, so very deep text overflows its stack. The message then goes without a line.
  }
  return errors[0] ? lineAt(text, errors[0].offset) : null;
}

/** The line on which the value at `location` begins, in text that is known to parse. */
export function lineOfValue(text: string, location: Array<string | number>): number {
  const tree = parseTree(text);
  return lineAt(text, (tree && findNodeAtLocation(tree, location)?.offset) ?? 0);
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = messageOf(error).replace(/\s+/g, ' ');
    const isConflict = /^([<=>])\1{6}/m.test(text);
    throw new FileFault(
      isConflict ? 'It has a conflict marker.' : `It is not valid JSON: ${cause}.`,
      lineOfError(text),
    );
  }
}

export function asRecord(value: unknown): Values {
  if (!isMap(value)) throw new FileFault('It is not a JSON object.', null);
  if (isTooDeep(value, 1)) throw new FileFault(`It is nested more than ${LIMITS.frontmatterDepth} levels deep.`, null);
  return value;
}

export function parseRecord(text: string): Values {
  return asRecord(parseJson(text));
}
