// A revised plan keeps what the person changed in the one before. The planning task has a mark for each line and
// item that the planner proposed, so whatever differs from the marks is the person's, however they edited it.
import { crc32 } from 'node:zlib';
import { type Condition, nextConditionNumber, type Task, withRemainingConditions } from '../task.ts';
import type { EpicText } from './result.ts';

/** The pieces of each part. A part's letter begins its marks. */
type Pieces = Record<string, string[]>;
/** What stands for a dependency, since a merge may change its ID. */
export type NameOf = (id: number) => string;

const markOf = (letter: string, piece: string): string => letter + crc32(piece).toString(36);
const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);
const wordingOf = ({ text, check = '' }: Condition): string => `${text.trim()}\0${check.trim()}`;

const epicPieces = ({ name, plan }: EpicText): Pieces => ({ t: [name], b: linesOf(plan) });

function taskPieces(task: Task, nameOf: NameOf): Pieces {
  return {
    t: [task.title],
    b: linesOf(task.body),
    a: [task.assignee],
    o: task.owner ? [task.owner] : [],
    r: task.review ? ['review'] : [],
    c: task.acceptance.map(wordingOf),
    l: task.labels,
    d: task.dependsOn.map(nameOf),
  };
}

const marksOf = (pieces: Pieces): string =>
  Object.entries(pieces)
    .flatMap(([letter, each]) => each.map((piece) => markOf(letter, piece)))
    .join(' ');

export const epicMarks = (epic: EpicText): string => marksOf(epicPieces(epic));
export const taskMarks = (task: Task, nameOf: NameOf): string => marksOf(taskPieces(task, nameOf));

class Edits {
  private readonly marked: Set<string>;
  private readonly present: Set<string>;

  constructor(
    marks: string,
    private readonly current: Pieces,
    private readonly proposed: Pieces,
  ) {
    this.marked = new Set(marks.split(' '));
    this.present = new Set(marksOf(current).split(' '));
  }

  added(letter: string): string[] {
    return this.current[letter]?.filter((piece) => !this.marked.has(markOf(letter, piece))) ?? [];
  }

  isRemoved(letter: string, piece: string): boolean {
    return this.marked.has(markOf(letter, piece)) && !this.present.has(markOf(letter, piece));
  }

  /** For a part that can't be mixed: the planner's version, unless that would undo an edit. */
  whole<T>(letter: string, current: T, proposed: T): T {
    const pieces = new Set(this.proposed[letter]);
    const undoes =
      this.added(letter).some((piece) => !pieces.has(piece)) ||
      [...pieces].some((piece) => this.isRemoved(letter, piece));
    return undoes ? current : proposed;
  }

  /** The planner's list, with the person's additions and without their removals. */
  items<T>(letter: string, current: T[], proposed: T[], identity: (item: T) => unknown = (item) => item): T[] {
    const added = new Set(this.added(letter));
    const kept = proposed.filter((_, index) => !this.isRemoved(letter, this.proposed[letter]?.[index] ?? ''));
    const own = current.filter((_, index) => added.has(this.current[letter]?.[index] ?? ''));
    return [...new Map([...kept, ...own].map((item) => [identity(item), item])).values()];
  }
}

export function revisedEpic(marks: string, current: EpicText, proposed: EpicText): EpicText {
  const edits = new Edits(marks, epicPieces(current), epicPieces(proposed));
  return { name: edits.whole('t', current.name, proposed.name), plan: edits.whole('b', current.plan, proposed.plan) };
}

export function revisedTask(marks: string, current: Task, proposed: Task, nameOf: NameOf): Task {
  const edits = new Edits(marks, taskPieces(current, nameOf), taskPieces(proposed, nameOf));
  let next = nextConditionNumber(current);
  const acceptance = edits
    .items('c', current.acceptance, proposed.acceptance, ({ text }) => text)
    .map((condition) => {
      const same = current.acceptance.find(({ text }) => text === condition.text);
      return { ...condition, id: same?.id ?? `AC-${next++}`, done: same?.done ?? false };
    });
  return {
    ...withRemainingConditions(current, acceptance),
    title: edits.whole('t', current.title, proposed.title),
    body: edits.whole('b', current.body, proposed.body),
    assignee: edits.whole('a', current.assignee, proposed.assignee),
    owner: edits.whole('o', current.owner, proposed.owner),
    review: edits.whole('r', current.review, proposed.review),
    labels: edits.items('l', current.labels, proposed.labels),
    dependsOn: edits.items('d', current.dependsOn, proposed.dependsOn),
  };
}

/** The person has written something into it. Taking things out, as removing a dependency does, is not that. */
export function hasOwnWords(marks: string, task: Task, nameOf: NameOf): boolean {
  const pieces = taskPieces(task, nameOf);
  const edits = new Edits(marks, pieces, {});
  return Object.keys(pieces).some((letter) => edits.added(letter).length > 0);
}
