// spec-kit: specs/NAME/tasks.md, whose tasks are numbered T001 and on.

import { type Entry, readEntries } from '../outline/entries.ts';
import { contextWriter, featureEpic, featureSource, taskFilesIn } from '../outline/feature.ts';
import { type Carved, carve, encloses, type Item, type Section, sectionPath, stepsOf } from '../outline/items.ts';
import { readTitle, type Title } from '../outline/marks.ts';
import { Numbering } from '../outline/numbering.ts';
import { type PlanFile, planFormat } from '../outline/plan-file.ts';
import { strayWarnings, taskMaker } from '../outline/plan-task.ts';
import { orderInSteps } from '../plan/dependencies.ts';
import type { Source, SourceTask } from '../source.ts';

// The line of a spec-kit task: `T012 [P] [US1] Its title`.

type TaskLine = { id: string; title: Title; isParallel: boolean; stories: string[] };

/** As in `T007b`, `T004.1` and `T031-MIN`. In `T009-T014` the dash begins a range. */
const TASK_ID = 'T-?\\d{1,6}[a-zA-Z]?\\d?(?:[-.](?!T\\d)[A-Z\\d]{1,12}\\b){0,3}';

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

function readTaskLine(entry: Entry): TaskLine | undefined {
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

// The dependencies that a spec-kit plan states in words: in a task's text, or in a list of their own.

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
function readOwnDependencies({ entry, inner }: Item, task: SourceTask, numbering: Numbering): void {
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
function readLooseDependencies({ text, line }: Entry, numbering: Numbering): void {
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
        const dependencies = needed.filter((each) => isBare || numbering.isBefore(each, task));
        numbering.require(task, dependencies, line);
      }
    }
  }
}

/** Sections that talk about the tasks. */
const ASIDE =
  /^[^\p{L}]*(?:(?:task |phase )?dependenc|parallel|execution (?:order|flow)|notes?$|(?:task )?summary|progress|critical path|implementation strategy|(?:\w+ )?checklist|format|依存|並列|依赖|并行)/iu;

const isAside = (section: Section): boolean =>
  sectionPath(section).some(({ heading }) => ASIDE.test(heading?.text ?? ''));

/** Notes and dependency lists begin with an ID too, so the entry that defines each task is picked out first. */
function findTasks(entries: Entry[]): Carved & { lines: Map<Entry, TaskLine> } {
  const lines = new Map<Entry, TaskLine>();
  const first = new Map<string, Entry>();
  const firmness = ({ mark, kind }: Entry): number => (kind === 'heading' || mark !== undefined ? 1 : 0);
  for (const entry of entries) {
    const line = readTaskLine(entry);
    if (!line) continue;
    lines.set(entry, line);
    const rival = first.get(line.id);
    if (!rival || firmness(entry) > firmness(rival)) first.set(line.id, entry);
  }
  function isTask(entry: Entry, enclosing: Item | undefined, section: Section): boolean {
    const line = lines.get(entry);
    if (!line) return false;
    if (first.get(line.id) === entry) return firmness(entry) > 0 || !isAside(section);
    // A plan that was numbered carelessly has two tasks with one ID.
    return entry.mark !== undefined && first.get(line.id)?.mark !== undefined && !enclosing && !isAside(section);
  }
  return { ...carve(entries, { isTask, runsOn: true }), lines };
}

function parse(file: PlanFile): Source {
  const entries = readEntries(file.text);
  const carved = findTasks(entries);
  const { items, sections, lines } = carved;
  const epic = featureEpic(file, entries, 'spec.md');
  const [makeTask, contextOf, numbering] = [taskMaker(file, carved), contextWriter(file), new Numbering()];
  const tasks = new Map<Item, SourceTask>();
  for (const item of items) {
    const line = lines.get(item.entry);
    if (!line) continue;
    const task = makeTask(item, {
      label: line.id,
      title: line.title,
      labels: line.stories,
      epic,
      context: contextOf(item.section),
    });
    tasks.set(item, task);
    numbering.add(task, [line.id]);
  }
  for (const [item, task] of tasks) readOwnDependencies(item, task, numbering);
  for (const { prose } of sections) for (const entry of prose) readLooseDependencies(entry, numbering);
  orderInSteps(stepsOf(tasks, ({ entry }) => Boolean(lines.get(entry)?.isParallel)));
  const loose = items.flatMap(({ entry, inner }) => inner.filter((each) => !encloses(entry, each)));
  return featureSource(file, carved, epic, numbering.tasks, strayWarnings(file, loose, 'With no ID', 'the task above'));
}

/** It lies where spec-kit puts it, has spec-kit's title, or has IDs on most of its checkboxes. */
function isLikely(file: string, read: () => string): boolean {
  if (!/\.md$/i.test(file)) return false;
  const text = read();
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  if (2 * count(/^[-*+] \[.\] \W{0,2}T\d{3}/gm) > count(/^[-*+] \[.\]/gm)) return true;
  return !file.includes('.kiro') && (/[\\/]specs[\\/].*tasks[^\\/]*$/i.test(file) || /^# Tasks:/m.test(text));
}

export const format = planFormat({
  name: 'spec-kit',
  expects: "spec-kit's specs/NAME/tasks.md",
  tasksAre: 'items or headings that begin with an ID, such as `- [ ] T001 Set up the project`',
  candidatesIn: (folder) => taskFilesIn(folder, ['.', '.specify']),
  isLikely,
  parse,
});
