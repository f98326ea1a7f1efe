import { isMap, type Values } from '../../format/frontmatter/document.ts';
import { FileFault } from '../../format/frontmatter/fault.ts';
import { messageOf } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';

function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > LIMITS.frontmatterDepth || Object.values(value).some((child) => isTooDeep(child, depth + 1));
}

export function parseRecord(text: string): Values {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const cause = messageOf(error).replace(/\s+/g, ' ');
    const isConflict = /^([<=>])\1{6}/m.test(text);
    throw new FileFault(isConflict ? 'It has a conflict marker.' : `It is not valid JSON: ${cause}.`, null);
  }
  if (!isMap(value)) throw new FileFault('It is not a JSON object.', null);
  if (isTooDeep(value, 1)) throw new FileFault(`It is nested more than ${LIMITS.frontmatterDepth} levels deep.`, null);
  return value;
}
