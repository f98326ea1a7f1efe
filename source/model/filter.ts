// The one task filter: for the flags of a list, and for the query that is typed on the board.
import { foldForSearch } from '../text/fold.ts';
import type { Board } from './board.ts';
import { isSamePerson } from './people.ts';
import { blockedBy, isReady } from './readiness.ts';
import { isOpen, type TaskSummary } from './summary.ts';
import type { AgentState, Lane, Party } from './task.ts';

/** Each task's description, folded for search, with the hash of the file that it was read from. */
export type Bodies = ReadonlyMap<number, { hash: string; text: string }>;

/** A task must match every part that is given. */
export type TaskFilter = {
  lane?: Lane | undefined;
  state?: AgentState | undefined;
  epicId?: string | undefined;
  labels?: string[] | undefined;
  assignee?: Party | undefined;
  owner?: string | undefined;
  /** Whom the query's `is:mine` means. */
  me?: string | undefined;
  /** Terms such as `coupon label:ui is:ready`. Quotes hold a term together, as in `label:"good first"`. */
  query?: string | undefined;
  /** What the query's `body:` terms look in. */
  bodies?: Bodies | undefined;
};

type Test = (task: TaskSummary, board: Board) => boolean;

const STATES: Record<string, (task: TaskSummary, board: Board, me: string | undefined) => boolean> = {
  pending: (task) => task.agentStatus === 'pending',
  running: (task) => task.agentStatus === 'running',
  blocked: (task, board) => isOpen(task) && blockedBy(task, board).length > 0,
  ready: (task, board) => isReady(task, board),
  // An agent's task that nobody owns is left out, or on a board without owners this would match everything.
  mine: (task, _board, me) => (task.owner ? isSamePerson(task.owner, me) : task.assignee === 'human'),
  draft: (task) => task.isDraft,
  submitted: (task) => task.submittedAt !== null,
};

export const FILTER_STATES = Object.keys(STATES);

export const needsBodies = (query: string): boolean => foldForSearch(query).includes('body:');

const foldedTexts = new WeakMap<TaskSummary, string>();

function textOf(task: TaskSummary): string {
  let text = foldedTexts.get(task);
  if (text === undefined) {
    text = foldForSearch([task.title, ...task.labels, task.epicId, task.claimedBy, task.question].join('\n'));
    foldedTexts.set(task, text);
  }
  return text;
}

const KEYED = /^(#(?=\d*$)|epic:|label:|owner:|body:|is:)(.*)$/;

function termsOf(query: string): string[] {
  return (foldForSearch(query).match(/(?:[^\s"]|"[^"]*"?)+/g) ?? []).map((term) => term.replaceAll('"', ''));
}

/** A value counts from its first letter, so the cards narrow down while it is being typed. */
function testFor(term: string, { bodies, me }: Pick<TaskFilter, 'bodies' | 'me'>): Test {
  const [, key, value = ''] = KEYED.exec(term) ?? [];
  const starts = (text: string): boolean => foldForSearch(text).startsWith(value);
  if (!key) return (task) => String(task.id) === term || textOf(task).includes(term);
  if (!value) return () => true;
  if (key === '#') return (task) => task.id === Number(value);
  if (key === 'label:') return (task) => task.labels.some(starts);
  if (key === 'body:') return (task) => bodies?.get(task.id)?.text.includes(value) ?? false;
  if (key === 'owner:') return (task) => starts(task.owner ?? 'none');
  if (key === 'epic:') return (task) => starts(task.epicId ?? 'none');
  const tests = Object.entries(STATES).filter(([name]) => starts(name));
  return (task, board) => tests.some(([, test]) => test(task, board, me));
}

function testsFor({ lane, state, epicId, labels = [], assignee, owner, query = '', bodies, me }: TaskFilter): Test[] {
  const equals = <Key extends keyof TaskSummary>(key: Key, value: TaskSummary[Key] | undefined): Test[] =>
    value ? [(task) => task[key] === value] : [];
  const hasLabel =
    (label: string): Test =>
    (task) =>
      task.labels.some((each) => foldForSearch(each) === foldForSearch(label));
  return [
    ...equals('taskStatus', lane),
    ...equals('agentStatus', state),
    ...equals('epicId', epicId),
    ...equals('assignee', assignee),
    ...(owner === undefined ? [] : [(task: TaskSummary) => isSamePerson(task.owner, owner)]),
    ...labels.map(hasLabel),
    ...termsOf(query).map((term) => testFor(term, { bodies, me })),
  ];
}

export function matchingTasks(tasks: TaskSummary[], filter: TaskFilter, board: Board): TaskSummary[] {
  const tests = testsFor(filter);
  return tests.length === 0 ? tasks : tasks.filter((task) => tests.every((test) => test(task, board)));
}

/** The same for entries of the history: a plain word may be in the entry's own text instead of the task's. */
export function entryTest(
  { query = '', bodies, me }: TaskFilter,
  board: Board,
): (task: TaskSummary, text: string) => boolean {
  const terms = termsOf(query).map((term) => ({ term, test: testFor(term, { bodies, me }) }));
  return (task, text) =>
    terms.every(({ term, test }) => test(task, board) || (!KEYED.test(term) && foldForSearch(text).includes(term)));
}
