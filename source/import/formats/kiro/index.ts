// Kiro: .kiro/specs/NAME/tasks.md, whose tasks are numbered 1. and whose steps 1.1.
import { type Entry, isCheckbox, readEntries } from '../../outline/entries.ts';
import { contextWriter, featureEpic, featureSource, taskFilesIn } from '../../outline/feature.ts';
import { type Carved, carve, encloses, type Item } from '../../outline/items.ts';
import { readTitle } from '../../outline/marks.ts';
import { carveHeadings, isTaskHeading, isUnder, numberOf, withoutNumber } from '../../outline/numbered.ts';
import { Numbering } from '../../outline/numbering.ts';
import { type PlanFile, planFormat } from '../../outline/plan-file.ts';
import { strayWarnings, taskMaker } from '../../outline/plan-task.ts';
import { isOpenTask, type Source, type SourceTask } from '../../source.ts';
import { orderTasks } from './order.ts';

const PARALLEL = /^(~~)?[([]P[)\]]\s+|\s[([]P[)\]]$/;
const wordsOf = (entry: Entry): string => withoutNumber(entry).replace(PARALLEL, '$1');

/** Kiro itself often leaves a `1.1` unindented, so a step is told by its number. */
function numberedItems(entries: Entry[]): Carved {
  const isTask = (entry: Entry, enclosing: Item | undefined): boolean =>
    !enclosing && isCheckbox(entry) && numberOf(entry) !== undefined;
  const items: Item[] = [];
  const carved = carve(entries, { isTask, runsOn: true });
  for (const item of carved.items) {
    const last = items.at(-1);
    if (!last || !isUnder(numberOf(item.entry), numberOf(last.entry))) items.push(item);
    else for (const entry of [item.entry, ...item.inner]) last.inner.push(entry);
  }
  return { ...carved, items };
}

function findItems(entries: Entry[]): Carved {
  const numbered = numberedItems(entries);
  const { items } = numbered;
  const headings = entries.filter((entry) => entry.kind === 'heading' && numberOf(entry));
  const named = headings.filter((entry) => isTaskHeading(entry) || entry.mark !== undefined);
  // An ordered list of checkboxes under a task's heading holds its conditions.
  const hasOwnTasks = items.some(({ entry }) => entry.number === undefined && !numberOf(entry)?.includes('.'));
  if (named.length > 0 && !hasOwnTasks) return carveHeadings(entries, named);
  if (items.length > 0) return numbered;
  const filled = carveHeadings(entries, headings).items.filter(({ inner }) => inner.some(isCheckbox));
  if (filled.length > 0)
    return carveHeadings(
      entries,
      filled.map(({ entry }) => entry),
    );
  return carve(entries, { isTask: (entry, enclosing) => !enclosing && isCheckbox(entry), runsOn: true });
}

function parse(file: PlanFile): Source {
  const entries = readEntries(file.text);
  const epic = featureEpic(file, entries, file.folder?.has('requirements.md') ? 'requirements.md' : 'bugfix.md');
  const carved = findItems(entries);
  const [makeTask, contextOf, numbering] = [taskMaker(file, carved), contextWriter(file), new Numbering()];
  const tasks = new Map<Item, SourceTask>();
  for (const item of carved.items) {
    const { entry, inner, section } = item;
    const number = numberOf(entry);
    const title = readTitle(wordsOf(entry));
    const steps = new Set(inner.filter((each) => isCheckbox(each) && isUnder(numberOf(each), number)));
    // Checkboxes under an optional step, or under any numbered one, are that step's own details.
    const conditionText = (each: Entry): string | undefined => {
      if (steps.size > 0) return steps.has(each) ? wordsOf(each) : undefined;
      return encloses(entry, each) ? each.text : undefined;
    };
    const labels = entry.isOptional ? ['optional'] : [];
    const task = makeTask(item, {
      label: number ?? `${section.heading?.text ?? ''}/${title.key}`,
      title,
      labels,
      epic,
      conditionText,
      isBodyWhole: entry.kind === 'heading' && inner.some((each) => isCheckbox(each) && /^\W*step \d/i.test(each.text)),
      context: contextOf(section),
    });
    if (entry.isOptional && isOpenTask(task)) task.fields.isDraft = true;
    tasks.set(item, task);
    numbering.add(
      task,
      [entry, ...steps].flatMap((each) => numberOf(each) ?? []),
    );
  }
  orderTasks(tasks, entries, numbering, ({ entry }) => PARALLEL.test(withoutNumber(entry)));
  const loose = carved.items.flatMap(({ entry, inner }) =>
    inner.filter((each) => !encloses(entry, each) && each.indent <= entry.indent && !numberOf(each)),
  );
  const strays = strayWarnings(file, loose, 'With no number', 'the task above');
  return featureSource(file, carved, epic, numbering.tasks, strays);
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
