// Which epic each task goes to, and in what order.
import { append } from '../../model/records.ts';
import { shorten } from '../../text/length.ts';
import { EPIC_PLAN_LENGTH, isOpenTask, type Source, type SourceEpic, type SourceTask } from '../source.ts';
import type { Resolve } from './dependencies.ts';

type Group = { epic: SourceEpic; members: SourceTask[]; parent?: SourceTask };
type Grouping = { groups: Group[]; unassigned: SourceTask[] };

function byRank(left: SourceTask, right: SourceTask): number {
  return left.rank.map((number, index) => number - (right.rank[index] ?? 0)).find(Boolean) ?? 0;
}

export function parentsOf(tasks: SourceTask[], resolve: Resolve): Map<SourceTask, SourceTask> {
  const parents = new Map<SourceTask, SourceTask>();
  for (const task of tasks) {
    if (task.parent === undefined) continue;
    const parent = resolve(task.parent);
    if (parent && parent !== task) parents.set(task, parent);
    else
      task.warnings.push({
        kind: 'reference',
        text: `Its parent ${task.parent} is not in the source. It is noted in the body.`,
      });
    task.details.unshift(['parent', task.parent]);
  }
  return parents;
}

/**
 * The board works through one epic after another, and takes tasks with no epic last. So the epics are sorted by their
 * most urgent task, and a task that is more urgent than some epic's goes to an epic for its priority.
 */
function byUrgency({ groups, unassigned }: Grouping, nameOf: (priority: number) => string): Grouping {
  const priorityOf = (task: SourceTask): number => task.rank[0] ?? 0;
  const isWork = (task: SourceTask): boolean => isOpenTask(task) && !task.fields.isDraft;
  // A parent is only the closing task of its epic, so its own priority says nothing about the work in it.
  const workIn = ({ members, parent }: Group): number[] =>
    members.filter((task) => isWork(task) && (task !== parent || members.length === 1)).map(priorityOf);
  const leastUrgent = groups.flatMap(workIn).reduce((most, priority) => Math.max(most, priority), 0);
  const isUrgent = (task: SourceTask): boolean => isWork(task) && priorityOf(task) < leastUrgent;
  const urgent = new Map<number, SourceTask[]>();
  for (const task of unassigned.filter(isUrgent)) append(urgent, priorityOf(task), task);
  const added = [...urgent].map(([priority, members]) => ({
    epic: { name: nameOf(priority), body: '', details: [] },
    members,
  }));
  return {
    groups: [...added, ...groups]
      .map((group) => ({ group, priority: workIn(group)[0] ?? Number.MAX_VALUE }))
      .sort((left, right) => left.priority - right.priority)
      .map(({ group }) => group),
    unassigned: unassigned.filter((task) => !isUrgent(task)),
  };
}

/** A task goes to the epic that the source gives it. With none, a parent and its children make an epic together. */
export function groupTasks(source: Source, parents: Map<SourceTask, SourceTask>): Grouping {
  const heads = new Set(source.tasks.filter((task) => task.isParent));
  for (const [child, parent] of parents) if (!child.epic) heads.add(parent);

  const members = new Map<SourceEpic | SourceTask | undefined, SourceTask[]>();
  for (const task of source.tasks.toSorted(byRank)) {
    append(members, task.epic ?? (heads.has(task) ? task : parents.get(task)), task);
  }
  const ofParents = source.tasks.flatMap((parent): Group[] => {
    const all = members.get(parent);
    if (!all) return [];
    const body = shorten(parent.body, EPIC_PLAN_LENGTH);
    const epic = { name: parent.fields.title, createdAt: parent.fields.createdAt, body, details: [] };
    const children = all.filter((task) => task !== parent);
    return [parent.epic ? { epic, members: children } : { epic, members: [...children, parent], parent }];
  });
  const grouping = {
    groups: [...source.epics.map((epic) => ({ epic, members: members.get(epic) ?? [] })), ...ofParents],
    unassigned: members.get(undefined) ?? [],
  };
  return source.priorityName ? byUrgency(grouping, source.priorityName) : grouping;
}
