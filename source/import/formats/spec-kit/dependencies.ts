// The dependencies that a spec-kit plan states in words: in a task's text, or in a list of their own.
import type { Entry } from '../../outline/entries.ts';
import { encloses, type Item } from '../../outline/items.ts';
import type { Numbering } from '../../outline/numbering.ts';
import type { SourceTask } from '../../source.ts';
import { TASK_ID } from './task-line.ts';

const RANGE = `\\b(${TASK_ID})(?: ?(?:[-–—~〜]|\\.\\.|through|to) ?(${TASK_ID}))?`;
/** Each ID may have a remark in brackets. */
const LIST = `${RANGE}(?:(?: \\([^()]{1,80}\\))?(?:[ ,、&+/]|and ){1,4}${RANGE}){0,200}`;
const NEEDS = '[Dd]epend(?:s|ent)? on|[Bb]locked by|[Rr]equires|[Aa]fter';
const OWN = new RegExp(
  `(?:${NEEDS}|[Dd]ep(?:ends|endency|endencies|s)|[Pp]rerequisites?|依存|依赖|前提)[*_\\s:：]{0,8}(${LIST})`,
  'g',
);
const OWN_BLOCKS = new RegExp(`\\([Bb]locks:? (${LIST})\\)`);
const RELATION = new RegExp(`(→|->|⇒|\\b(?:[Bb]locks|before|${NEEDS})\\b)`);
const BARE = new RegExp(`^${LIST} (?:blocks|before|${NEEDS}) ${LIST}\\.?$`);
const IS_NEED = new RegExp(NEEDS);
/** Past this, a sentence such as "T001-T080 before T081-T160" only restates the order of the phases. */
const MOST_PAIRS = 400;

function rangesIn(text: string): Array<[first: string, last: string | undefined]> {
  return [...text.matchAll(new RegExp(RANGE, 'g'))].map(([, first = '', last]) => [first, last]);
}

/** As in `(depends on T009-T014)`, `(blocks T003)`, or a line `**Dependencies**: T003, T004`. */
export function readOwnDependencies({ entry, inner }: Item, task: SourceTask, numbering: Numbering): void {
  // Unindented text below a task may be about the whole phase, so there only a labelled line counts.
  const own = inner.filter((each) => encloses(entry, each) || /^\W*dep\w+( on)?\W+T-?\d/i.test(each.text));
  for (const { text, line } of [entry, ...own]) {
    for (const [first, last] of [...text.matchAll(OWN)].flatMap(([, list = '']) => rangesIn(list))) {
      numbering.require(task, numbering.range(first, last) ?? [], line);
      if (numbering.positionOf(first) === undefined) task.dependsOn.push(first);
    }
  }
  for (const range of rangesIn(OWN_BLOCKS.exec(entry.text)?.[1] ?? ''))
    for (const blocked of numbering.range(...range) ?? []) numbering.require(blocked, [task], entry.line);
}

/** As in `T003 → T004, T005`, `T008 blocks T009` or `T010 depends on T007`. */
export function readLooseDependencies({ text, line }: Entry, numbering: Numbering): void {
  const tasksIn = (part = ''): SourceTask[] => rangesIn(part).flatMap((range) => numbering.range(...range) ?? []);
  for (const clause of text.split(/[;。]|\. /)) {
    const statement = clause.replace(/ \([^()]{1,200}\)\.?$/, '');
    // Prose is easily misread, and authors point arrows both ways. Only a bare statement may go against the file's order.
    const isBare = BARE.test(statement);
    const parts = (isBare ? statement : clause).split(RELATION);
    for (let index = 1; index < parts.length; index += 2) {
      const [left, right] = [tasksIn(parts[index - 1]), tasksIn(parts[index + 1])];
      const [waiting, needed] = IS_NEED.test(parts[index] ?? '') ? [left, right] : [right, left];
      if (waiting.length * needed.length > MOST_PAIRS) continue;
      for (const task of waiting) {
        numbering.require(
          task,
          needed.filter((each) => isBare || numbering.isBefore(each, task)),
          line,
        );
      }
    }
  }
}
