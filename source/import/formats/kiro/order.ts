// A Kiro plan's tasks go in turn, unless it marks them `(P)`, gives waves, or says for its tasks what each depends on.
import { isMap } from '../../../format/frontmatter/document.ts';
import { FileFault } from '../../../format/frontmatter/fault.ts';
import { append } from '../../../model/append.ts';
import type { Entry } from '../../outline/entries.ts';
import { type Item, sectionPath, stepsOf } from '../../outline/items.ts';
import { NUMBER } from '../../outline/numbered.ts';
import type { Numbering } from '../../outline/numbering.ts';
import { orderInSteps, waitFor } from '../../plan/implied-order.ts';
import { parseJson } from '../../reading/json.ts';
import type { SourceTask } from '../../source.ts';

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
  let graph: unknown;
  try {
    graph = parseJson(
      block
        .slice(0, end < 0 ? undefined : end)
        .map(({ raw }) => raw)
        .join('\n'),
    );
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

export function orderTasks(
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
  orderInSteps(
    stepsOf(
      [...tasks].filter(([, task]) => !optional.has(task)),
      isParallel,
    ),
  );
  for (const [index, task] of all.entries())
    if (optional.has(task)) waitFor(task, all.slice(Math.max(0, index - 1), index));
  const isGraph = 2 * stating.size > all.length;
  if (isGraph) for (const task of stating) task.after = [];
}
