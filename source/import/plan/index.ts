// From a source to the plan of an import.

import { type Epic, epicDefaults } from '../../model/board.ts';
import { LIMITS } from '../../model/limits.ts';
import { parseTaskId } from '../../model/requests/spelling.ts';
import { newUid } from '../../model/rules/content.ts';
import { epicIdFrom } from '../../model/rules/epics.ts';
import { inLane } from '../../model/rules/lanes.ts';
import { hasMetAllConditions, isAboutToFinish, summarize } from '../../model/summary.ts';
import { type HistoryEntry, TASK_DEFAULTS, type Task, updatedAt, withValidState } from '../../model/task.ts';
import { compareText } from '../../model/time.ts';
import { onOneLine } from '../../text/escape.ts';
import { shorten } from '../../text/length.ts';
import { detailList, paragraphs, section } from '../reading/markdown.ts';
import { firstKnownTime } from '../reading/records.ts';
import { withPlainLineEnds } from '../reading/source-files.ts';
import { unknownStatusWarnings } from '../reading/statuses.ts';
import type { Detail, Origin, Source, SourceEpic, SourceTask } from '../source.ts';
import { inDependencyOrder, orderFamilies, resolver } from './dependencies.ts';
import { groupTasks, parentsOf } from './groups.ts';
import type { ImportPlan, PlannedTask } from './import-plan.ts';

// Makes the board's tasks and epics of the source's. Text past a field's limit goes whole into the body.

/** Collects the whole of each text that had to be cut. */
class Overflow {
  private readonly sections: string[] = [];

  text(name: string, text: string, limit: number): string {
    const fitted = shorten(text, limit);
    if (fitted !== text) this.sections.push(section(`${name}, in full`, text));
    return fitted;
  }

  line(name: string, text: string, limit: number): string {
    return this.text(name, onOneLine(text), limit);
  }

  body(text: string, format: Origin, details: Detail[]): string {
    const body = paragraphs(text, this.sections.join('\n\n'), section(`From ${format.name}`, detailList(details)));
    // At the start of a line, a quoted conflict marker would make the file count as unmerged.
    return withPlainLineEnds(body).replace(/^(?=\ufeff?<{7}( |$)|>{7}( |$))/gm, ' ');
  }
}

/** The last entry carries the time of the source's last change, from which `updatedAt` is derived. */
function withOrigin(task: Task, source: SourceTask, format: Origin): HistoryEntry[] {
  const at = source.updatedAt ?? updatedAt(task);
  const reason = `${at ? 'Last changed in' : 'Imported from'} ${format.name}, as ${source.id}.`;
  const origin = { at: firstKnownTime(at), kind: 'import', reason };
  return [...task.history, origin].sort((left, right) => compareText(left.at, right.at));
}

/** An open task with every box ticked would finish at the next write. It goes to review, so that a person decides. */
function withoutFinishing(task: Task): Task {
  if (task.taskStatus === 'done' || task.assignee !== 'ai' || !hasMetAllConditions(summarize(task))) return task;
  if (!isAboutToFinish(summarize(task))) return { ...task, review: true };
  const submittedAt = firstKnownTime(updatedAt(task));
  return { ...inLane(task, 'doing', submittedAt), startedAt: task.startedAt, review: true, submittedAt };
}

function fitTask(source: SourceTask, format: Origin, id: number): Task {
  const overflow = new Overflow();
  const { title, labels, acceptance, history, ...others } = { ...TASK_DEFAULTS, ...source.fields };
  const task: Task = withValidState({
    ...others,
    id,
    uid: newUid(),
    source: { tool: format.tool, id: source.id },
    title: overflow.line('Title', title, LIMITS.title),
    labels: [...new Set(labels.map((label) => overflow.line('Label', label, LIMITS.label)))],
    acceptance: acceptance.map((each) => ({ ...each, text: overflow.text(each.id, each.text, LIMITS.reason) })),
    history: history.map((entry) => ({
      ...entry,
      ...(entry.by && { by: overflow.line('Author', entry.by, LIMITS.agentName) }),
      reason: overflow.text(`Comment of ${entry.at}`, entry.reason, LIMITS.reason),
    })),
    acceptanceError: false,
    body: overflow.body(source.body, format, source.details),
  });
  return withoutFinishing({ ...task, history: withOrigin(task, source, format) });
}

function fitEpic(source: SourceEpic, format: Origin): Epic {
  const overflow = new Overflow();
  const id = source.id ?? epicIdFrom(source.name);
  return {
    id,
    name: overflow.line('Name', source.name, LIMITS.title),
    color: source.color ?? epicDefaults(id).color,
    createdAt: source.createdAt ?? null,
    priority: [],
    priorityError: false,
    body: overflow.body(source.body, format, source.details),
  };
}

/** Takes no account of the board, so that an import that is run again plans the same. */
export function planImport(source: Source, format: Origin): ImportPlan {
  const resolve = resolver(source);
  const parents = parentsOf(source.tasks, resolve);
  orderFamilies(parents, resolve);
  const { groups, unassigned } = groupTasks(source, parents);
  const planned = new Map<SourceTask, PlannedTask>();
  const plannedOf = (tasks: Iterable<SourceTask>): PlannedTask[] =>
    [...tasks].flatMap((each) => planned.get(each) ?? []);
  for (const [task, dependencies] of inDependencyOrder(source.tasks, resolve)) {
    planned.set(task, {
      task: fitTask(task, format, parseTaskId(task.id) ?? 0),
      place: task.place,
      dependsOn: plannedOf(dependencies),
      assets: task.assets ?? [],
      warnings: task.warnings,
    });
  }
  const { name } = source.project;
  return {
    tool: format.tool,
    project: { ...source.project, name: name && shorten(onOneLine(name), LIMITS.boardName) },
    tasks: [...planned.values()],
    epics: groups.map(({ epic, members, parent }) => ({
      epic: fitEpic(epic, format),
      members: plannedOf(members),
      parent: parent && planned.get(parent),
    })),
    ordersEpics: Boolean(source.ordersEpics || source.priorityName),
    unassigned: plannedOf(unassigned),
    skipped: source.skipped,
    warnings: [...source.warnings, ...unknownStatusWarnings(source.tasks)],
  };
}
