// New values as YAML. Lines end in \n here; the caller gives them the file's own line ends.
import { safeJson } from '../../text/escape.ts';
import { isMap } from './document.ts';

export type Style = { quotesOnly?: boolean | undefined };

const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/;
// What some YAML reader, of version 1.1 or 1.2, would take for anything but text.
const NOT_TEXT = /^(y|n|yes|no|on|off|true|false|null|[\d_]+e\d+|0[xob][\da-f_]+|\d[\d\s_.:+TZe-]*)$/i;
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/u;

function isPlain(text: string, inFlow: boolean): boolean {
  if (TIME.test(text)) return true;
  if (
    !/^[A-Za-z0-9\u00c0-\uffff]/.test(text) ||
    /^\s/.test(text) ||
    /:\s|\s#|[:\s]$/.test(text) ||
    UNPRINTABLE.test(text)
  )
    return false;
  return !NOT_TEXT.test(text) && !(inFlow && /[,[\]{}:?]/.test(text));
}

/** One line. `quote` is the mark that the replaced value had, which is kept where possible. */
export function formatInline(value: unknown, inFlow = false, quote = ''): string {
  if (Array.isArray(value)) return `[${value.map((item) => formatInline(item, true, quote)).join(', ')}]`;
  if (isMap(value)) {
    return `{${Object.entries(value)
      .map(([key, each]) => `${formatInline(key, true)}: ${formatInline(each, true)}`)
      .join(', ')}}`;
  }
  if (typeof value !== 'string') return String(value ?? null);
  if (quote === "'" && !UNPRINTABLE.test(value)) return `'${value.replaceAll("'", "''")}'`;
  return !quote && isPlain(value, inFlow) ? value : safeJson(value);
}

/** Maps, and lists of them, take lines of their own. */
export function isBlock(value: unknown): boolean {
  return isMap(value) || (Array.isArray(value) && value.some(isMap));
}

function fitsLiteral(text: string): boolean {
  return (
    text.includes('\n') &&
    text === text.trim() &&
    !/[^\S\n]\n/.test(text) &&
    !UNPRINTABLE.test(text.replaceAll('\n', ''))
  );
}

export function formatEntry(key: string, value: unknown, indent: string, style: Style): string {
  if (isBlock(value)) return `${indent}${key}:\n${formatBlock(value, `${indent}  `, style)}`;
  if (typeof value === 'string' && !style.quotesOnly && fitsLiteral(value)) {
    return `${indent}${key}: |-\n${value.replace(/^(?=.)/gm, `${indent}  `)}\n`;
  }
  return `${indent}${key}: ${formatInline(value)}\n`;
}

export function formatItem(value: unknown, indent: string, style: Style): string {
  return `${indent}- ${isMap(value) ? formatBlock(value, `${indent}  `, style).trimStart() : `${formatInline(value)}\n`}`;
}

export function formatBlock(value: unknown, indent: string, style: Style): string {
  if (Array.isArray(value)) return value.map((item) => formatItem(item, indent, style)).join('');
  return Object.entries(isMap(value) ? value : {})
    .map(([key, each]) => formatEntry(key, each, indent, style))
    .join('');
}
