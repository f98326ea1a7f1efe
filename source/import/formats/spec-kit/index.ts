// spec-kit: specs/NAME/tasks.md, whose tasks are numbered T001 and on.
import { append } from '../../../model/append.ts';
import { plural } from '../../../text/numbers.ts';
import { type Entry, readEntries } from '../../outline/entries.ts';
import { contextWriter, featureEpic, taskFilesIn } from '../../outline/feature.ts';
import { carve, encloses, type Item, type Section, sectionPath } from '../../outline/items.ts';
import { Numbering } from '../../outline/numbering.ts';
import { type PlanFile, planFormat } from '../../outline/plan-file.ts';
import { taskMaker } from '../../outline/plan-task.ts';
import { orderInSteps } from '../../plan/implied-order.ts';
import type { Source, SourceTask } from '../../source.ts';
import { emptySource } from '../../source.ts';
import type { Warning } from '../../warnings.ts';
import { readLooseDependencies, readOwnDependencies } from './dependencies.ts';
import { readTaskLine, type TaskLine } from './task-line.ts';

/** Sections that talk about the tasks. */
const ASIDE =
  /^[^\p{L}]*(?:(?:task |phase )?dependenc|parallel|execution (?:order|flow)|notes?$|(?:task )?summary|progress|critical path|implementation strategy|(?:\w+ )?checklist|format|依存|並列|依赖|并行)/iu;

const isAside = (section: Section): boolean =>
  sectionPath(section).some(({ heading }) => ASIDE.test(heading?.text ?? ''));

/** Notes and dependency lists begin with an ID too, so the entry that defines each task is picked out first. */
function findTasks(entries: Entry[]): { items: Item[]; sections: Section[]; lines: Map<Entry, TaskLine> } {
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

function strayWarnings(file: PlanFile, items: Item[]): Warning[] {
  const strays = items.flatMap(({ entry, inner }) =>
    inner.filter((each) => each.mark !== undefined && !encloses(entry, each)),
  );
  if (!strays[0]) return [];
  const text = `With no ID, ${plural(strays.length, 'item')} from here on became no task, but text of the task above.`;
  return [{ kind: 'other', text: `${file.name}:${strays[0].line}: ${text}` }];
}

function parse(file: PlanFile): Source {
  const entries = readEntries(file.text);
  const { items, sections, lines } = findTasks(entries);
  const epic = featureEpic(file, entries, 'spec.md');
  const [makeTask, contextOf, numbering] = [taskMaker(file), contextWriter(file), new Numbering()];
  const tasks = new Map<Item, SourceTask>();
  const steps = new Map<Item, SourceTask[]>();
  /** The first of the `[P]` items that are being gathered. A heading ends them, so that tests come before their code. */
  let runStart: Item | undefined;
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
    if (!line.isParallel) runStart = undefined;
    else if (runStart?.section !== item.section) runStart = item;
    append(steps, runStart ?? item, task);
  }
  for (const [item, task] of tasks) readOwnDependencies(item, task, numbering);
  for (const { prose } of sections) for (const entry of prose) readLooseDependencies(entry, numbering);
  orderInSteps([...steps.values()]);
  const warnings = [...(file.folder?.warnings ?? []), ...strayWarnings(file, items)];
  return { ...emptySource(), tasks: numbering.tasks, epics: [epic], warnings };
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
