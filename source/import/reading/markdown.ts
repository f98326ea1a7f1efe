// The pieces of Markdown that imported bodies are read from and made of.

import { codeTracker } from '../../format/frontmatter/markdown-lines.ts';
import type { Condition } from '../../model/task.ts';
import type { Detail } from '../source.ts';

const CHECKBOX = /^\s*(?:[-*+]|\d+[.)])\s+\[([ xX]?)\]\s+(?:#\d+\s+)?(\S.*)$/s;
const LIST_ITEM = /^ ?(?:[-*+•]|\d+[.)])\s+()(\S.*)$/s;

/** Checkboxes become conditions, or list items if there is no checkbox. `rest` is all the other text. */
export function splitConditions(lines: string[]): { conditions: Condition[]; rest: string } {
  const pattern = lines.some((line) => CHECKBOX.test(line)) ? CHECKBOX : LIST_ITEM;
  const isCode = codeTracker();
  const conditions: Condition[] = [];
  const rest: string[] = [];
  let open: Condition | undefined;
  for (const line of lines) {
    const [, tick, text] = (!isCode(line) && pattern.exec(line)) || [];
    if (text) {
      open = { id: `AC-${conditions.length + 1}`, text: text.trimEnd(), done: Boolean(tick?.trim()) };
      conditions.push(open);
    } else if (open && /^\s+\S/.test(line)) {
      open.text += `\n${line.replace(/^ {1,2}|^\t/, '').trimEnd()}`;
    } else {
      open = undefined;
      rest.push(line);
    }
  }
  return { conditions, rest: paragraphs(rest.join('\n')) };
}

/** Joins those that have any text, with one blank line between them. */
export function paragraphs(...parts: string[]): string {
  return parts
    .map((part) => part.slice(part.lastIndexOf('\n', part.search(/\S/)) + 1).trimEnd())
    .filter(Boolean)
    .join('\n\n');
}

export function section(heading: string, text: string): string {
  return text.trim() && paragraphs(`## ${heading}`, text);
}

function detailLines(label: string, value: unknown, indent: string): string[] {
  if (value === null || value === undefined || value === '') return [];
  const lead = `${indent}- ${label && `${label}: `}`;
  if (typeof value !== 'object') return [lead + String(value).trim().replaceAll('\n', `\n${indent}  `)];
  const isList = Array.isArray(value);
  if (isList && value.length === 1) return detailLines(label, value[0], indent);
  const children = Object.entries(value).flatMap(([key, each]) => detailLines(isList ? '' : key, each, `${indent}  `));
  return children.length > 0 ? [lead.trimEnd(), ...children] : [];
}

export function detailList(details: Detail[]): string {
  return details.flatMap(([name, value]) => detailLines(name, value, '')).join('\n');
}
