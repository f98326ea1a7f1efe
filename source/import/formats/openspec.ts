// OpenSpec: openspec/changes/NAME/tasks.md, whose numbered sections are the tasks.
import path from 'node:path';
import { BOLD_LEVEL, type Entry, isCheckbox, readEntries } from '../outline/entries.ts';
import { contextWriter, featureEpic, featureSource } from '../outline/feature.ts';
import { carve, encloses, type Item } from '../outline/items.ts';
import { readTitle } from '../outline/marks.ts';
import { leavesRoom, numberOf, withoutNumber } from '../outline/numbered.ts';
import { type PlanFile, planFormat } from '../outline/plan-file.ts';
import { taskMaker } from '../outline/plan-task.ts';
import { orderInSteps } from '../plan/dependencies.ts';
import { entryAt, type SourceFolder } from '../reading/source-files.ts';
import type { Source } from '../source.ts';

/** Authors also write `## Phase 1` or `## Tests`. Such a heading is a task if it has checkboxes and no subheadings. */
function taskHeadings(entries: Entry[]): Set<Entry> {
  const marks = entries.filter((entry) => entry.kind === 'heading' || isCheckbox(entry));
  const found = new Set(marks.filter((entry) => entry.kind === 'heading' && numberOf(entry)));
  const [title, ...rivals] = marks.filter(({ level }) => level === 1);
  // The file's title may begin with a number too, such as a version's.
  if (title && rivals.length === 0 && found.size > 1) found.delete(title);
  let open: Entry | undefined;
  for (const entry of marks) {
    if (isCheckbox(entry)) {
      if (open && open.level > 1) found.add(open);
    } else if (entry.level < BOLD_LEVEL) {
      if (open && entry.level > open.level && !numberOf(open)) found.delete(open);
      open = entry;
    } else if (open && numberOf(entry) && !numberOf(open) && !found.has(open)) {
      // Its checkboxes belong to numbered bold lines.
      open = undefined;
    }
  }
  return found;
}

function parse(file: PlanFile): Source {
  const entries = readEntries(file.text);
  const headings = taskHeadings(entries);
  // A checkbox outside every section is a task of its own.
  const isTask = (entry: Entry, enclosing: Item | undefined): boolean =>
    headings.has(entry) ? leavesRoom(enclosing) : !enclosing && isCheckbox(entry);
  const carved = carve(entries, { isTask, runsOn: false });
  const epic = featureEpic(file, entries, 'proposal.md');
  const [makeTask, contextOf] = [taskMaker(file, carved), contextWriter(file)];
  const tasks = carved.items.map((item) => {
    const title = readTitle(withoutNumber(item.entry));
    const conditionText = (each: Entry): string | undefined =>
      encloses(item.entry, each) ? withoutNumber(each) : undefined;
    const group = item.entry.kind === 'heading' ? title.text : '';
    // Sections are numbered anew when one is added, so a task goes by its title.
    return makeTask(item, { label: title.key, title, epic, group, conditionText, context: contextOf(item.section) });
  });
  orderInSteps(tasks.map((task) => [task]));
  return featureSource(file, carved, epic, tasks);
}

/** `folder` is a project, its `openspec` or `changes` folder, or one change. */
function candidatesIn(folder: SourceFolder): string[] {
  const homes = ['openspec/changes', 'changes', ...(path.basename(folder.root) === 'changes' ? ['.'] : [])];
  const changes = folder.list(homes.find((home) => folder.has(home)) ?? 'changes');
  const open = changes.filter((change) => path.posix.basename(change) !== 'archive');
  return (changes.length > 0 ? open : ['.']).map((change) => `${change}/tasks.md`);
}

export const format = planFormat({
  name: 'OpenSpec',
  expects: "OpenSpec's openspec/changes/NAME",
  tasksAre: 'numbered sections such as `## 1. Data model`',
  candidatesIn,
  isLikely: (file) =>
    path.basename(file) === 'tasks.md' &&
    (/[\\/]openspec[\\/]changes[\\/]/.test(file) ||
      (!/[\\/]specs[\\/][^\\/]+[\\/]tasks\.md$/.test(file) && Boolean(entryAt(path.dirname(file), 'proposal.md')))),
  parse,
});
