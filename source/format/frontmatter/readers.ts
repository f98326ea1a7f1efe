// Small readers that compose into a file's format. Each takes a raw value and gives a typed one, or throws a FileFault.

import { parseEpicId, parseTaskId } from '../../model/requests/spelling.ts';
import { parseTime } from '../../model/time.ts';
import { isLongerThan, shorten } from '../../text/length.ts';
import { nearest } from '../../text/nearest.ts';
import { type FieldPath, isMap, type MarkdownFile } from './document.ts';

export type Reader<T> = (value: unknown, path: FieldPath, file: MarkdownFile) => T;
export type Readers<T> = { [Key in keyof T]-?: Reader<T[Key]> };

const isEmpty = (value: unknown): boolean => value === undefined || value === null || value === '';

export function scalar<T>(parse: (text: string) => T | undefined, expected: string): Reader<T> {
  return (value, path, file) => {
    const parsed = typeof value === 'string' ? parse(value) : undefined;
    if (parsed !== undefined) return parsed;
    if (isEmpty(value)) throw file.fault(path, `is missing. Add it as ${expected}.`);
    if (typeof value === 'string') throw file.fault(path, `is "${shorten(value, 40)}". Change it to ${expected}.`);
    throw file.fault(path, `must be ${expected}. If it is text with brackets or a colon, put it in quotes.`);
  };
}

export function optional<T, Fallback>(reader: Reader<T>, fallback: Fallback): Reader<T | Fallback> {
  return (value, path, file) => (isEmpty(value) ? fallback : reader(value, path, file));
}

/** One value counts as a list of one, and empty items count as none. */
export function list<T>(reader: Reader<T>): Reader<T[]> {
  return (value, path, file) => {
    if (!Array.isArray(value)) return isEmpty(value) ? [] : [reader(value, path, file)];
    const items: T[] = [];
    value.forEach((item, index) => {
      if (!isEmpty(item)) items.push(reader(item, [...path, index], file));
    });
    return items;
  };
}

export function set<T>(reader: Reader<T>): Reader<T[]> {
  const readList = list(reader);
  return (value, path, file) => [...new Set(readList(value, path, file))];
}

/** Guessing is slow, and a file may have thousands of keys of its own. */
const MOST_GUESSES = 500;

function intendedKey(key: string, known: string[], synonyms: Record<string, string>): string | undefined {
  const plain = key.toLowerCase().replace(/[\s_-]/g, '');
  if (Object.hasOwn(synonyms, plain)) return synonyms[plain];
  return nearest(plain, known, plain.length >= 8 ? 2 : plain.length >= 4 ? 1 : 0);
}

/** Unknown keys are allowed, but one that looks meant as a known key gets a warning. */
export function record<T>(readers: Readers<T>, synonyms: Record<string, string> = {}): Reader<T> {
  const keys = Object.keys(readers) as Array<keyof T & string>;
  return (value, path, file) => {
    if (!isMap(value)) throw file.fault(path, `must have the keys ${keys.join(', ')}.`);
    for (const key in value) {
      if (Object.hasOwn(readers, key) || ++file.unknownKeys > MOST_GUESSES) continue;
      const intended = intendedKey(key, keys, synonyms);
      if (intended) file.warn([...path, key], `is not a known key, and is ignored. Rename it to ${intended}.`);
    }
    const result: Partial<T> = {};
    for (const key of keys) {
      const read = readers[key](value[key], [...path, key], file);
      if (read !== undefined) result[key] = read;
    }
    return result as T;
  };
}

export function line(limit: number): Reader<string> {
  const parse = (value: string): string | undefined => {
    const trimmed = value.trim();
    return trimmed && !trimmed.includes('\n') && !isLongerThan(trimmed, limit) ? trimmed : undefined;
  };
  return scalar(parse, `one line of 1 to ${limit} characters`);
}

export const text = scalar((value) => value, 'text');
export const time = scalar(parseTime, 'a time such as 2026-10-17T09:30:00Z');
export const optionalTime = optional(time, null);
export const taskId = scalar(parseTaskId, 'a task ID such as 12, in a list as [12, 14]');
export const epicId = scalar(parseEpicId, 'an epic ID such as CHECKOUT');
export const wholeNumber = scalar((value) => (/^\d{1,15}$/.test(value) ? Number(value) : undefined), 'a whole number');
