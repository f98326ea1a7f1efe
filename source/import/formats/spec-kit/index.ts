// spec-kit: specs/NAME/tasks.md, whose tasks are numbered T001 and on.
import { type Entry, readEntries } from '../../outline/entries.ts';
import { contextWriter, featureEpic, featureSource, taskFilesIn } from '../../outline/feature.ts';
import { type Carved, carve, encloses, type Item, type Section, sectionPath, stepsOf } from '../../outline/items.ts';
import { Numbering } from '../../outline/numbering.ts';
import { type PlanFile, planFormat } from '../../outline/plan-file.ts';
import { strayWarnings, taskMaker } from '../../outline/plan-task.ts';
import { orderInSteps } from '../../plan/implied-order.ts';
import type { Source, SourceTask } from '../../source.ts';
import { readLooseDependencies, readOwnDependencies } from './dependencies.ts';
import { readTaskLine, type TaskLine } from './task-line.ts';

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
