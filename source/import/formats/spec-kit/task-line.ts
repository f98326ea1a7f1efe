// The line of a spec-kit task: `T012 [P] [US1] Its title`.
import type { Entry } from '../../outline/entries.ts';
import { readTitle, type Title } from '../../outline/marks.ts';

export type TaskLine = { id: string; title: Title; isParallel: boolean; stories: string[] };

/** As in `T007b`, `T004.1` and `T031-MIN`. In `T009-T014` the dash begins a range. */
export const TASK_ID = 'T-?\\d{1,6}[a-zA-Z]?\\d?(?:[-.](?!T\\d)[A-Z\\d]{1,12}\\b){0,3}';

const LINE = new RegExp(
  `^(?:[✅✔✓⬜⏳]\\ufe0f?\\s*)?(?:Task )?(\\[P\\]\\s*)?[\`[]?(${TASK_ID})[\`\\]]?(?:[:：.]| [-–—])?(?=[\\s[]|(?<=[:：]))\\s*(.+)$`,
  'su',
);
const TAG = /^(?:`?\[(P|US ?\d+[a-z]?|[xX ])\]`?|✅)(?:[:：]| [-–—])?\s*/;
const OWN_TAGS = /^(?:\[(?!P\]|US ?\d|[xX ]\])[^\]]{1,30}\] ?){1,4}(?=\[(?:P|US ?\d+[a-z]?)\])/;
/** What follows the ID in a sentence about tasks, as opposed to a task's title. */
const ABOUT_TASKS = new RegExp(
  `^(?:[→←⇒&+,、]|[-=]>|(?:[-–~〜]|and|through|to)? ?${TASK_ID}\\b|(?:depends|blocks|before|after|requires|must|can|should|is|needs) )`,
);

export function readTaskLine(entry: Entry): TaskLine | undefined {
  // The whole line may be struck out or marked as skipped, or only the words after the ID.
  const whole = readTitle(entry.text);
  const [, leadingTag, id, afterId] = LINE.exec(whole.text) ?? [];
  if (!id || !afterId || (entry.mark === undefined && ABOUT_TASKS.test(afterId))) return undefined;
  const tags: string[] = [];
  // A tag of the author's own stays in the title, and may stand before those that count.
  const ownTags = OWN_TAGS.exec(afterId)?.[0] ?? '';
  let rest = afterId.slice(ownTags.length);
  for (let tag = TAG.exec(rest); tag; tag = TAG.exec(rest)) {
    tags.push(tag[1] ?? '');
    rest = rest.slice(tag[0].length);
  }
  const title = readTitle(ownTags + rest.replace(/\s\[P\]$/, ''));
  return {
    id,
    title: { ...title, text: title.text || id, isDropped: title.isDropped || whole.isDropped },
    isParallel: Boolean(leadingTag) || tags.includes('P') || rest.endsWith('[P]'),
    stories: tags.filter((tag) => tag.startsWith('US')),
  };
}
