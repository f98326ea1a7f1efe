// Which epic each task goes to, and in what order.
import { append } from '../../model/append.ts';
import { shorten } from '../../text/length.ts';
import type { Source, SourceEpic, SourceTask } from '../source.ts';
import type { Resolve } from './references.ts';

type Group = { epic: SourceEpic; members: SourceTask[]; parent?: SourceTask };

/** An epic's plan is a copy of its parent's body, so cutting it loses nothing. */
const PLAN_LENGTH = 100_000;

function byRank(left: SourceTask, right: SourceTask): number {
  return left.rank.map((number, index) => number - (right.rank[index] ?? 0)).find(Boolean) ?? 0;
}

function parentsOf(tasks: SourceTask[], resolve: Resolve): Map<SourceTask, SourceTask> {
  const parents = new Map<SourceTask, SourceTask>();
  for (const task of tasks) {
    if (task.parent === undefined) continue;
    const parent = resolve(task.parent);
    if (parent && parent !== task) parents.set(task, parent);
    else task.warnings.push(`Its parent ${task.parent} is not in the source. It is noted in the body.`);
    task.details.unshift(['parent', task.parent]);
  }
  return parents;
}

/** A task goes to the epic that the source gives it. With none, a parent and its children make an epic together. */
export function groupTasks(source: Source, resolve: Resolve): { groups: Group[]; unassigned: SourceTask[] } {
  const parents = parentsOf(source.tasks, resolve);
  const heads = new Set(source.tasks.filter((task) => task.isParent));
  for (const [child, parent] of parents) if (!child.epic) heads.add(parent);

  const members = new Map<SourceEpic | SourceTask | undefined, SourceTask[]>();
  for (const task of source.tasks.toSorted(byRank)) {
    append(members, task.epic ?? (heads.has(task) ? task : parents.get(task)), task);
  }
  const ofParents = source.tasks.flatMap((parent): Group[] => {
    const all = members.get(parent);
    if (!all) return [];
    const body = shorten(parent.body, PLAN_LENGTH);
    const epic = { name: parent.fields.title, createdAt: parent.fields.createdAt, body, details: [] };
    const children = all.filter((task) => task !== parent);
    return [parent.epic ? { epic, members: children } : { epic, members: [...children, parent], parent }];
  });
  return {
    groups: [...source.epics.map((epic) => ({ epic, members: members.get(epic) ?? [] })), ...ofParents],
    unassigned: members.get(undefined) ?? [],
  };
}
