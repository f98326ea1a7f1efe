// An issue's checkboxes are either work to do, or its author's answers to a template. Only the first are conditions.

import { codeTracker } from '../../format/frontmatter/markdown-lines.ts';
import type { Condition } from '../../model/task.ts';
import { numberConditions, paragraphs, splitCheckboxes } from './markdown.ts';

const ITEM = /^\s*(?:[-*+]|\d+[.)])\s+\[[ xX]\]\s+\S/;
const HEADING = /^ {0,3}#{1,6}\s/;
/** GitHub writes each field of a form as a third-level heading and a blank line. */
const FORM = /^\s*### .*\n\n/;
const WORK_LABEL =
  /\b(?:acceptance|definition of done|done when|(?:sub-?)?tasks|task ?list|to[- ]?dos?|action items|work items|deliverables|implementation)\b/i;
const ANSWER_LABEL =
  /^\W*(?:(?:affected|which|what|your) )?(?:operating systems?|os\b|platforms?|browsers?|versions?|environments?|prerequisites|preflight|before (?:you )?(?:submit|fil|open)|code of conduct|terms|(?:issue )?type\b|severity|priority)/i;
const DECLARATION =
  /^\W*I(?:['’](?:ve|m|d)| (?:have|am|did|would|agree|understand|confirm|read|searched|checked|looked|tried|can reproduce))\b/i;

/** `heading` is the last one above the list, and `lead` the last line of any kind. */
type Setting = { heading: string; lead: string; isForm: boolean };

function isWork(items: Condition[], { heading, lead, isForm }: Setting): boolean {
  if (items.some(({ text }) => DECLARATION.test(text))) return false;
  if (WORK_LABEL.test(heading) || WORK_LABEL.test(lead)) return true;
  return !isForm && !ANSWER_LABEL.test(heading) && !ANSWER_LABEL.test(lead);
}

/** `rest` is all the other text. The issue is open, so some condition is unmet, or the task would finish untouched. */
export function takeWork(body: string): { conditions: Condition[]; rest: string } {
  const lines = body.split('\n');
  const isCode = lines.map(codeTracker());
  const setting = { heading: '', lead: '', isForm: FORM.test(body) };
  const work: Array<Omit<Condition, 'id'>[]> = [];
  const rest: string[] = [];
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    const line = lines[start] ?? '';
    if (isCode[start] || !ITEM.test(line)) {
      rest.push(line);
      if (!isCode[start] && line.trim()) setting.lead = line;
      if (!isCode[start] && HEADING.test(line)) setting.heading = line;
      continue;
    }
    while (ITEM.test(lines[end] ?? '') || /^\s+\S/.test(lines[end] ?? '')) end++;
    const list = lines.slice(start, end);
    const { conditions } = splitCheckboxes(list);
    if (isWork(conditions, setting)) work.push(conditions);
    else rest.push(list.join('\n'));
  }
  const conditions = work.flat();
  if (conditions.length > 0 && conditions.every(({ done }) => done))
    conditions.push({ text: 'The issue is resolved', done: false });
  return { conditions: numberConditions(conditions), rest: paragraphs(rest.join('\n')) };
}
