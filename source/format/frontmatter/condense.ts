// Laying YAML out costs far more than reading it. So the long stretches that a change leaves alone are set aside first.
import { isDeepStrictEqual } from 'node:util';
import type { Values } from './document.ts';

export type Condensed = { yaml: string; before: Values; after: Values; restore: (yaml: string) => string };

const LONG = 150;
const MARK = `aside-${Math.random().toString(36).slice(2)}-`;
const PLACEHOLDER = new RegExp(`(?<=^|\\n)[^\\n]*#${MARK}(\\d+)\\r?\\n`, 'g');

/** Where the blank and comment lines at the end begin. They belong to the next key. */
function contentEnd(lines: string): number {
  let end = lines.length;
  for (;;) {
    const start = lines.lastIndexOf('\n', end - 2) + 1;
    if (start === 0 || !/^[#\r\n]/.test(lines.charAt(start))) return end;
    end = start;
  }
}

/** Where each item's line starts, if the entry is a block list. */
function itemStarts(entry: string): number[] {
  const indent = /^[^\n]*\n( *)- /.exec(entry)?.[1];
  return indent === undefined
    ? []
    : Array.from(entry.matchAll(new RegExp(`\\n${indent}- `, 'g')), ({ index }) => index + 1);
}

/** Goes by lines, so unusual YAML can mislead it: the result must be read back. Undefined if there is little to gain. */
export function condense(yaml: string, before: Values, after: Values, keys: string[]): Condensed | undefined {
  if (yaml.length < LONG) return undefined;
  const asides: string[] = [];
  const setAside = (text: string): string => `#${MARK}${asides.push(text) - 1}\n`;
  const [shortBefore, shortAfter] = [{ ...before }, { ...after }];

  function shorten(entry: string): string {
    const key = /^([\w-]+):/.exec(entry)?.[1];
    if (entry.length < LONG || key === undefined) return entry;
    const end = contentEnd(entry);
    if (!keys.includes(key)) return `${key}: _ ${setAside(entry.slice(0, end))}${entry.slice(end)}`;
    // Of a list that only grows, the first and last items show all there is to know about its form.
    const [old, next, starts] = [before[key], after[key], itemStarts(entry)];
    if (!Array.isArray(old) || !Array.isArray(next) || old.length < 3 || starts.length !== old.length) return entry;
    if (!isDeepStrictEqual(old, next.slice(0, old.length))) return entry;
    shortBefore[key] = old.toSpliced(1, old.length - 2);
    shortAfter[key] = next.toSpliced(1, old.length - 2);
    const [from, to] = [starts[1], starts.at(-1)];
    return entry.slice(0, from) + setAside(entry.slice(from, to)) + entry.slice(to);
  }

  // Each known key starts a stretch, and so does the first unknown one after it.
  const stretches: string[] = [];
  let wasKnown = true;
  for (const entry of yaml.split(/(?<=\n)(?=[\w"'?&!<])/)) {
    const key = /^([\w-]+):/.exec(entry)?.[1];
    const isKnown = key === undefined || Object.hasOwn(after, key);
    stretches.push(isKnown || wasKnown ? entry : stretches.pop() + entry);
    wasKnown = isKnown;
  }
  const short = stretches.map(shorten).join('');
  const restore = (text: string): string => text.replace(PLACEHOLDER, (_line, index) => asides[index] ?? '');
  return asides.length > 0 ? { yaml: short, before: shortBefore, after: shortAfter, restore } : undefined;
}
