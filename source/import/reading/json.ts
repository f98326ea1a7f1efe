import { findNodeAtLocation, type ParseError, parse as parseLeniently, parseTree } from 'jsonc-parser/lib/esm/main.js';
import { isMap, type Values } from '../../format/frontmatter/document.ts';
import { FileFault, lineAt } from '../../format/frontmatter/fault.ts';
import { messageOf } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';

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
