// Cuts a plan's entries into tasks, and the sections that they stand in. Each format says what a task is.
import { BOLD_LEVEL, type Entry, isBlank, markdownOf } from './entries.ts';

export type Section = {
  heading: Entry | undefined;
  parent: Section | undefined;
  /** What belongs to none of its tasks. */
  prose: Entry[];
};

export type Item = { entry: Entry; inner: Entry[]; section: Section };

export type Carved = { items: Item[]; sections: Section[] };

type Rules = {
  /** `enclosing` is the task that the entry stands in. */
  isTask: (entry: Entry, enclosing: Item | undefined, section: Section) => boolean;
  /** A task's text runs on to the next task or heading, indented or not. */
  runsOn: boolean;
};

export function encloses(outer: Entry, entry: Entry): boolean {
  if (isBlank(entry)) return true;
  if (outer.kind !== 'heading') return entry.indent >= outer.indent + 2;
  return entry.kind !== 'heading' || entry.level > outer.level || entry.level === BOLD_LEVEL;
}

/** The section and those around it, from the outermost, without the one that is the whole file. */
export function sectionPath(section: Section): Section[] {
  const path: Section[] = [];
  for (let step: Section | undefined = section; step?.heading; step = step.parent) path.unshift(step);
  return path.length > 1 && path[0]?.heading?.level === 1 ? path.slice(1) : path;
}

/** The sections that have a task in them, at any depth. */
export function sectionsAround(items: Item[]): Set<Section> {
  const found = new Set<Section>();
  for (const { section } of items)
    for (let step: Section | undefined = section; step; step = step.parent) found.add(step);
  return found;
}

/** Their headings and prose as Markdown, without their tasks. */
export function textOfSections(sections: Section[]): string {
  return sections
    .flatMap(({ heading, prose }) => [heading?.raw.trim(), markdownOf(prose)])
    .filter(Boolean)
    .join('\n\n');
}

/** A run of parallel items is one step. A heading ends the run, so that tests come before their code. */
export function stepsOf<Task>(tasks: Iterable<[Item, Task]>, isParallel: (item: Item) => boolean): Task[][] {
  const steps: Task[][] = [];
  let runsIn: Section | undefined;
  for (const [item, task] of tasks) {
    if (isParallel(item) && runsIn === item.section) steps.at(-1)?.push(task);
    else steps.push([task]);
    runsIn = isParallel(item) ? item.section : undefined;
  }
  return steps;
}

function sectionUnder(heading: Entry, current: Section): Section {
  let parent = current;
  while (parent.parent && (parent.heading?.level ?? 0) >= heading.level) parent = parent.parent;
  return { heading, parent, prose: [] };
}

export function carve(entries: Entry[], { isTask, runsOn }: Rules): Carved {
  let section: Section = { heading: undefined, parent: undefined, prose: [] };
  const sections = [section];
  const items: Item[] = [];
  const open: Item[] = [];
  /** The task that unindented text still belongs to. */
  let running: Item | undefined;

  /** In a task's text, a bold line such as `**Files:**` is a label. It is a heading only right above a task. */
  function isHeading(entry: Entry, index: number): boolean {
    if (entry.kind !== 'heading') return false;
    if (entry.level !== BOLD_LEVEL || !running) return true;
    const next = entries.slice(index + 1, index + 4).find((each) => !isBlank(each));
    return next !== undefined && isTask(next, undefined, section);
  }

  for (const [index, entry] of entries.entries()) {
    for (let last = open.at(-1); last && !encloses(last.entry, entry); last = open.at(-1)) open.pop();
    const enclosing = open.at(-1);
    if (entry.kind !== 'code' && entry.text && isTask(entry, enclosing, section)) {
      const item = { entry, inner: [], section };
      items.push(item);
      open.push(item);
      if (runsOn && !enclosing) running = item;
    } else if (enclosing) {
      enclosing.inner.push(entry);
    } else if (isHeading(entry, index)) {
      section = sectionUnder(entry, section);
      sections.push(section);
      running = undefined;
    } else {
      (running?.inner ?? section.prose).push(entry);
    }
  }
  return { items, sections };
}
