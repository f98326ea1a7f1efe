// What a task is told of the work around it. Each part has a size limit, so a long chain costs no more than a short one.

import type { Board } from '../../model/board.ts';
import { closingSummary, type HistoryEntry, type Task } from '../../model/task.ts';
import { taskIfReadable } from '../../store/reading/read-items.ts';
import { diffTask } from '../workspace/diff.ts';

type Named = { id: number; title: string };
type Dependency = Named & { summary: string | null; commit: string | null; files: string[]; fileCount: number };

export type Surroundings = {
  dependencies: Dependency[];
  dependents: Named[];
  notes: HistoryEntry[];
  omitted: { dependencies: number; dependents: number; notes: number };
};

const LISTED = { dependencies: 6, dependents: 4 };
/** The first two are shared among the dependencies. */
const BYTES = { summaries: 900, files: 300, title: 70, notes: 2000 };

const BOOKKEEPING =
  /^(create|claim|ask|answer|edit|ac|start|submit|finish|permission|renumber|archive|restore|undo|merge|verdict|findings)$/;
/** These kinds of entry say something only if their author gave a reason. */
const STOCK_REASON = /^(Moved to \w+|Now \w+|Released( the claim of .*)?)\.$/;

function clip(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  return `${text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes - 3)).read)}…`;
}

const named = ({ id, title }: Named): Named => ({ id, title: clip(title, BYTES.title) });

function takeWithin<T>(items: T[], bytes: number, textOf: (item: T) => string): T[] {
  let used = 0;
  return items.filter((item) => {
    used += Buffer.byteLength(textOf(item)) + 2;
    return used <= bytes;
  });
}

async function dependencyOf(root: string, task: Task, folder: string, share: number): Promise<Dependency> {
  const diff = await diffTask(root, task.id, { folder, withPatch: false, withOverlaps: false }).catch(() => undefined);
  const paths = diff?.files.map(({ path }) => path) ?? [];
  const summary = closingSummary(task)?.reason;
  return {
    ...named(task),
    summary: summary ? clip(summary, BYTES.summaries * share) : null,
    commit: task.branch ? null : (task.landed?.commit ?? null),
    files: takeWithin(paths, BYTES.files * share, (path) => path),
    fileCount: paths.length,
  };
}

/** All that people wrote, and the latest of the rest. */
function notesOf({ history }: Task): { notes: HistoryEntry[]; omitted: number } {
  const all = history.filter(({ kind, reason }) => !(kind && (BOOKKEEPING.test(kind) || STOCK_REASON.test(reason))));
  const isPersons = ({ actor, kind }: HistoryEntry): boolean => actor === 'human' || (!actor && !kind);
  const discardedBefore = all.findLastIndex(({ kind }) => kind === 'discard');
  const shortened = all.map((entry, place) => {
    if (isPersons(entry)) return entry;
    const mark = place < discardedBefore ? '(Of work that was discarded.) ' : '';
    return { ...entry, reason: mark + clip(entry.reason, BYTES.notes / 2) };
  });
  const others = shortened.filter((entry) => !isPersons(entry)).reverse();
  const latest = new Set(takeWithin(others, BYTES.notes, ({ at, by, reason }) => `${at} ${by}: ${reason}`));
  const notes = shortened.filter((entry) => isPersons(entry) || latest.has(entry));
  return { notes, omitted: all.length - notes.length };
}

/** `folder` is in the repository that the dependencies landed in. */
export async function surroundingsOf(board: Board, task: Task | undefined, folder: string): Promise<Surroundings> {
  const ids = task?.dependsOn ?? [];
  const earlier = ids.slice(-LISTED.dependencies).flatMap((id) => taskIfReadable(board.root, id) ?? []);
  const later = task ? [...board.open.values()].filter(({ dependsOn }) => dependsOn.includes(task.id)) : [];
  const dependents = later.slice(0, LISTED.dependents).map(named);
  const { notes, omitted } = task ? notesOf(task) : { notes: [], omitted: 0 };
  return {
    dependencies: await Promise.all(earlier.map((each) => dependencyOf(board.root, each, folder, 1 / earlier.length))),
    dependents,
    notes,
    omitted: {
      dependencies: ids.length - earlier.length,
      dependents: later.length - dependents.length,
      notes: omitted,
    },
  };
}
