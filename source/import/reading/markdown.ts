// The pieces of Markdown that imported bodies are read from and made of.

import { codeTracker } from '../../format/frontmatter/markdown-lines.ts';
import type { Condition } from '../../model/task.ts';
import type { Detail } from '../source.ts';

const CHECKBOX = /^\s*(?:[-*+]|\d+[.)])\s+\[([ xX]?)\]\s+(?:#\d+\s+)?(\S.*)$/s;
/** Here a leading `#12` is a link to an issue, and not the number that Backlog.md gives a condition. */
const TASK_LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s+\[([ xX])\]\s+(\S.*)$/s;
const LIST_ITEM = /^ ?(?:[-*+•]|\d+[.)])\s+()(\S.*)$/s;
const STATUS = /^ {0,8}(?:#{1,6} +status:? *\n|(?:[-*>] +|#{1,6} +)?\*{0,2}status\*{0,2}:)(.+)/im;
const CRITERIA_HEADING = /^(?:#{1,6} +)?[*_]{0,2}acceptance criteria[*_:]{0,5}\s*$/i;

/** Checkboxes become conditions, or list items if there is no checkbox. `rest` is all the other text. */
export function splitConditions(lines: string[]): { conditions: Condition[]; rest: string } {
  return splitBy(lines.some((line) => CHECKBOX.test(line)) ? CHECKBOX : LIST_ITEM, lines);
}

/** For free text, in which a plain list is no list of conditions. */
export function splitCheckboxes(lines: string[]): { conditions: Condition[]; rest: string } {
  return splitBy(TASK_LIST_ITEM, lines);
}

function splitBy(pattern: RegExp, lines: string[]): { conditions: Condition[]; rest: string } {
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

export function numberConditions(conditions: Array<Omit<Condition, 'id'>>): Condition[] {
  return conditions.map(({ text, done }, index) => ({ id: `AC-${index + 1}`, text, done }));
}

/** Takes the list under an "Acceptance Criteria" heading or label out of free text. */
export function takeCriteria(markdown: string): { conditions: Condition[]; rest: string } {
  const lines = markdown.split('\n');
  const isCode = codeTracker();
  const start = lines.findIndex((line) => !isCode(line) && CRITERIA_HEADING.test(line)) + 1;
  if (start === 0) return { conditions: [], rest: markdown };
  // Under a heading the section runs to the next one. Under a mere label it ends with its list.
  const endsSection = lines[start - 1]?.startsWith('#')
    ? (line: string) => /^#{1,6}\s/.test(line)
    : (line: string) => /^\S/.test(line) && !LIST_ITEM.test(line);
  const length = lines.slice(start).findIndex((line) => !isCode(line) && endsSection(line));
  const end = length < 0 ? lines.length : start + length;
  const { conditions, rest } = splitConditions(lines.slice(start, end));
  if (conditions.length === 0) return { conditions, rest: markdown };
  const before = lines.slice(0, rest ? start : start - 1).join('\n');
  return { conditions, rest: paragraphs(before, rest, lines.slice(end).join('\n')) };
}

/** The words after a `Status:` label or under a `## Status` heading, for a task that has no field for it. */
export function statedStatus(markdown: string): string | undefined {
  const isCode = codeTracker();
  const prose = markdown.split('\n').filter((line) => !isCode(line) && line.trim());
  const typed = STATUS.exec(prose.join('\n'))?.[1];
  return typed && /\p{L}[\p{L}'’ _]*(?:-\p{L}+)*/u.exec(typed.replace(/^[-* ]*\[.\]/, ''))?.[0].trim();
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
