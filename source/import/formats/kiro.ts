// Kiro: .kiro/specs/NAME/tasks.md, whose tasks are numbered 1. and whose steps 1.1.

import { isMap } from '../../format/frontmatter/document.ts';
import { FileFault } from '../../format/frontmatter/fault.ts';
import { append } from '../../model/records.ts';
import { type Entry, isCheckbox, readEntries } from '../outline/entries.ts';
import { contextWriter, featureEpic, featureSource, taskFilesIn } from '../outline/feature.ts';
import { type Carved, carve, encloses, type Item, sectionPath, stepsOf } from '../outline/items.ts';
import { readTitle } from '../outline/marks.ts';
import { carveHeadings, isTaskHeading, isUnder, NUMBER, numberOf, withoutNumber } from '../outline/numbered.ts';
import { Numbering } from '../outline/numbering.ts';
import { type PlanFile, planFormat } from '../outline/plan-file.ts';
import { strayWarnings, taskMaker } from '../outline/plan-task.ts';
import { orderInSteps, waitFor } from '../plan/dependencies.ts';
import { parseJson } from '../reading/records.ts';
import { isOpenTask, type Source, type SourceTask } from '../source.ts';

// A Kiro plan's tasks go in turn, unless it marks them `(P)`, gives waves, or says for its tasks what each depends on.

const STATED =
  /(?:^[*_]{0,2}|\()(?:dependenc(?:y|ies)|depends(?: on)?|blocked by|prerequisites?|依存(?:関係)?|依赖)[*_\s:：]+(?=none|n\/a|なし|无|all |tasks? |phases? |\d)(.+)/i;
const REFERENCE = new RegExp(`^(?:(task|phase)s? )?#?(${NUMBER})(?: ?[-–~] ?(?:task |phase )?(${NUMBER}))?`, 'i');

/** The numbers in each wave of a fenced `{"waves": [{"tasks": ["1.1"]}]}`. */
function readWaves(entries: Entry[]): string[][] {
  const key = entries.findIndex(({ kind, raw }) => kind === 'code' && /^[\s{]*"waves"\s*:/.test(raw));
  if (key < 0) return [];
  const isFence = ({ raw }: Entry): boolean => /^\s*(```|~~~)/.test(raw);
  const block = entries.slice(entries.slice(0, key).findLastIndex(isFence) + 1);
  const end = block.findIndex(isFence);
  const lines = block.slice(0, end < 0 ? undefined : end).map(({ raw }) => raw);
  let graph: unknown;
  try {
    graph = parseJson(lines.join('\n'));
  } catch (error) {
    if (!(error instanceof FileFault)) throw error;
    throw new FileFault(`The waves can't be read. ${error.message}`, (block[0]?.line ?? 1) + (error.line ?? 1) - 1);
  }
  const waves: unknown[] = isMap(graph) && Array.isArray(graph.waves) ? graph.waves : [];
  return waves.map((wave) => [isMap(wave) ? (wave.tasks ?? []) : wave].flat().map(String));
}

/** Waves list steps, and a task starts with its first. One that no wave lists, such as a checkpoint, follows all above it. */
function orderInWaves(waves: string[][], tasks: SourceTask[], numbering: Numbering): boolean {
  const unplaced = new Set(tasks);
  const steps = waves.map((wave) =>
    wave.flatMap((number) => numbering.range(number) ?? []).filter((task) => unplaced.delete(task)),
  );
  if (unplaced.size === tasks.length) return false;
  orderInSteps(steps);
  let above: SourceTask[] = [];
  for (const task of tasks) {
    if (unplaced.has(task)) waitFor(task, above);
    if (unplaced.has(task)) above = [];
    above.push(task);
  }
  return true;
}

function phaseOf({ section }: Item): string | undefined {
  return sectionPath(section).flatMap(({ heading }) => /\bphase (\d+)/i.exec(heading?.text ?? '')?.[1] ?? [])[0];
}

/** Reads `Task 1.1`, `Tasks 1.3-1.6, 2`, `Phase 1` and `All phases`. Gives the tasks that state theirs, even as `None`. */
function readStated(tasks: Map<Item, SourceTask>, numbering: Numbering): Set<SourceTask> {
  const phases = new Map<string | undefined, SourceTask[]>();
  for (const [item, task] of tasks) append(phases, phaseOf(item), task);
  const inPhases = (first: string, last = first): SourceTask[] =>
    [...phases].flatMap(([phase, members]) =>
      Number(phase) >= Number(first) && Number(phase) <= Number(last) ? members : [],
    );
  const stating = new Set<SourceTask>();

  function readList(list: string, line: number, item: Item, position: number, task: SourceTask): void {
    if (/^all\b/i.test(list)) {
      const earlier = /phase/i.test(list) ? inPhases('0', String(Number(phaseOf(item)) - 1)) : [];
      numbering.require(task, earlier.length > 0 ? earlier : numbering.tasks.slice(0, position), line);
    }
    let isPhase = false;
    for (const part of list.replace(/\([^()]*\)/g, '').split(/[,、&]| and /)) {
      const [, word, first, last] = REFERENCE.exec(part.trim()) ?? [];
      if (!first) continue;
      if (word) isPhase = word.toLowerCase() === 'phase';
      // With `### Task 2.1` headings there is no task 2, and the number means them all.
      const found = isPhase ? inPhases(first, last) : (numbering.range(first, last) ?? inPhases(first, last));
      if (found.length === 0) task.dependsOn.push(part.trim());
      numbering.require(task, isPhase && found.includes(task) ? found.slice(0, found.indexOf(task)) : found, line);
    }
  }

  for (const [position, [item, task]] of [...tasks].entries()) {
    let isInStep = false;
    for (const entry of [item.entry, ...item.inner]) {
      isInStep ||= item.entry.kind === 'item' && entry !== item.entry && entry.mark !== undefined;
      const list = STATED.exec(entry.text)?.[1];
      if (list) readList(list, entry.line, item, position, task);
      if (list && !isInStep) stating.add(task);
    }
  }
  return stating;
}

function orderTasks(
  tasks: Map<Item, SourceTask>,
  entries: Entry[],
  numbering: Numbering,
  isParallel: (item: Item) => boolean,
): void {
  const stating = readStated(tasks, numbering);
  const all = numbering.tasks;
  if (orderInWaves(readWaves(entries), all, numbering)) return;
  // Nothing waits for an optional task.
  const optional = new Set([...tasks].flatMap(([{ entry }, task]) => (entry.isOptional ? [task] : [])));
  const required = [...tasks].filter(([, task]) => !optional.has(task));
  orderInSteps(stepsOf(required, isParallel));
  for (const [index, task] of all.entries())
    if (optional.has(task)) waitFor(task, all.slice(Math.max(0, index - 1), index));
  const isGraph = 2 * stating.size > all.length;
  if (isGraph) for (const task of stating) task.after = [];
}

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
  const taskHeadings = filled.map(({ entry }) => entry);
  if (taskHeadings.length > 0) return carveHeadings(entries, taskHeadings);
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
    const numbers = [entry, ...steps].flatMap((each) => numberOf(each) ?? []);
    numbering.add(task, numbers);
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
