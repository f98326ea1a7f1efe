// Kiro: .kiro/specs/NAME/tasks.md, whose tasks are numbered 1. and whose steps 1.1.
import { type Entry, readEntries } from '../../outline/entries.ts';
import { contextWriter, featureEpic, taskFilesIn } from '../../outline/feature.ts';
import { carve, encloses, type Item } from '../../outline/items.ts';
import { readTitle } from '../../outline/marks.ts';
import { Numbering } from '../../outline/numbering.ts';
import { type PlanFile, planFormat } from '../../outline/plan-file.ts';
import { taskMaker } from '../../outline/plan-task.ts';
import { emptySource, isOpenTask, type Source, type SourceTask } from '../../source.ts';
import { numberOf, withoutNumber } from './numbers.ts';
import { orderTasks } from './order.ts';

const isCheckbox = (entry: Entry): boolean => entry.kind === 'item' && entry.mark !== undefined;
const isUnder = (child: string | undefined, parent: string | undefined): boolean =>
  Boolean(child?.startsWith(`${parent}.`));

/** Kiro itself often leaves a `1.1` unindented, so a step is told by its number. */
function numberedItems(entries: Entry[]): Item[] {
  const isTask = (entry: Entry, enclosing: Item | undefined): boolean =>
    !enclosing && isCheckbox(entry) && numberOf(entry) !== undefined;
  const items: Item[] = [];
  for (const item of carve(entries, { isTask, runsOn: true }).items) {
    const last = items.at(-1);
    if (!last || !isUnder(numberOf(item.entry), numberOf(last.entry))) items.push(item);
    else for (const entry of [item.entry, ...item.inner]) last.inner.push(entry);
  }
  return items;
}

/** Of `## Task 1` and `### Task 1.1`, the inner ones are the tasks. */
function headingItems(entries: Entry[], headings: Entry[]): Item[] {
  const innermost = new Set(
    headings.filter((each, index) => !isUnder(numberOf(headings[index + 1] ?? each), numberOf(each))),
  );
  return carve(entries, { isTask: (entry) => innermost.has(entry), runsOn: false }).items;
}

function findItems(entries: Entry[]): Item[] {
  const items = numberedItems(entries);
  const headings = entries.filter((entry) => entry.kind === 'heading' && numberOf(entry));
  const named = headings.filter((entry) => /^\W*task\b/i.test(entry.text) || entry.mark !== undefined);
  // An ordered list of checkboxes under a task's heading holds its conditions.
  const hasOwnTasks = items.some(({ entry }) => entry.number === undefined && !numberOf(entry)?.includes('.'));
  if (named.length > 0 && !hasOwnTasks) return headingItems(entries, named);
  if (items.length > 0) return items;
  const ofHeadings = headingItems(entries, headings).filter(({ inner }) => inner.some(isCheckbox));
  if (ofHeadings.length > 0) return ofHeadings;
  return carve(entries, { isTask: (entry, enclosing) => !enclosing && isCheckbox(entry), runsOn: true }).items;
}

function parse(file: PlanFile): Source {
  const entries = readEntries(file.text);
  const epic = featureEpic(file, entries, file.folder?.has('requirements.md') ? 'requirements.md' : 'bugfix.md');
  const [makeTask, contextOf, numbering] = [taskMaker(file), contextWriter(file), new Numbering()];
  const tasks = new Map<Item, SourceTask>();
  for (const item of findItems(entries)) {
    const { entry, inner, section } = item;
    const number = numberOf(entry);
    const title = readTitle(withoutNumber(entry));
    const steps = new Set(inner.filter((each) => isCheckbox(each) && isUnder(numberOf(each), number)));
    // Checkboxes under an optional step, or under any numbered one, are that step's own details.
    const conditionText = (each: Entry): string | undefined => {
      if (steps.size > 0) return steps.has(each) ? withoutNumber(each) : undefined;
      return encloses(entry, each) ? each.text : undefined;
    };
    const labels = entry.isOptional ? ['optional'] : [];
    const task = makeTask(item, {
      label: number ?? `${section.heading?.text ?? ''}/${title.key}`,
      title,
      labels,
      epic,
      conditionText,
      context: contextOf(section),
    });
    if (entry.isOptional && isOpenTask(task)) task.fields.isDraft = true;
    tasks.set(item, task);
    numbering.add(
      task,
      [entry, ...steps].flatMap((each) => numberOf(each) ?? []),
    );
  }
  orderTasks(tasks, entries, numbering);
  return { ...emptySource(), tasks: numbering.tasks, epics: [epic], warnings: file.folder?.warnings ?? [] };
}

const NUMBERED = /^(?:[-*+] \[.\]\*? \d+\. |#+ Task \d)/m;

export const format = planFormat({
  name: 'Kiro',
  expects: "Kiro's .kiro/specs/NAME/tasks.md",
  tasksAre: 'numbered checkboxes such as `- [ ] 1. Set up the project`, or headings such as `### Task 1.1: …`',
  candidatesIn: (folder) => taskFilesIn(folder, ['.kiro', '.']),
  isLikely: (file, text) =>
    /[\\/]\.kiro[\\/].*\.md$/.test(file) ||
    (/\.md$/i.test(file) && NUMBERED.test(text()) && (/tasks\.md$/.test(file) || text().includes('_Requirements:'))),
  parse,
});
