import type { HistoryEntry, Party, Task } from '../task.ts';

export type Actor = {
  kind: Party;
  /** The name under which an agent claims tasks and signs history. */
  name: string;
  /** False when the name is only the user's login, which tells no two agents apart. */
  isNamed: boolean;
  /** For an agent of a team: the task whose worktree it is in. */
  teamTaskId?: number;
};

/** Who acts, and when. The board itself, finishing a task that was ticked in its file, is no actor. */
export type Context = {
  actor?: Actor;
  /** For a person: the name that signs their entries, if they have one. */
  personName?: string | undefined;
  now: string;
  /** The tasks whose branch is known to hold no work. */
  emptyBranches?: ReadonlySet<number>;
};

/** Gives the changed task, or the very same object when there is nothing to change. Throws a `BoardError`. */
export type Rule = (task: Task, context: Context) => Task;

/** Appends a history entry. One without `kind` is a note. */
export function record(
  task: Task,
  { actor, personName, now }: Context,
  kind: string | undefined,
  reason: string,
  marks: Pick<HistoryEntry, 'reopens'> = {},
): Task {
  const by = actor?.kind === 'ai' ? actor.name : personName;
  const entry = {
    at: now,
    ...(kind && { kind }),
    ...(actor && { actor: actor.kind }),
    ...(by && { by }),
    reason,
    ...marks,
  };
  return { ...task, history: [...task.history, entry] };
}

export function isAgent({ actor }: Pick<Context, 'actor'>): boolean {
  return actor?.kind === 'ai';
}
