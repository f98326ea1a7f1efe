// Cuts a plan's entries into tasks, and the sections that they stand in. Each format says what a task is.
import { BOLD_LEVEL, type Entry, isBlank } from './entries.ts';

export type Section = {
  heading: Entry | undefined;
  parent: Section | undefined;
  /** What belongs to none of its tasks. */
  prose: Entry[];
};

export type Item = { entry: Entry; inner: Entry[]; section: Section };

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

function sectionUnder(heading: Entry, current: Section): Section {
  let parent = current;
  while (parent.parent && (parent.heading?.level ?? 0) >= heading.level) parent = parent.parent;
  return { heading, parent, prose: [] };
}

export function carve(entries: Entry[], { isTask, runsOn }: Rules): { items: Item[]; sections: Section[] } {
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
