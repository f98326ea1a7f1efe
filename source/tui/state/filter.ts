import type { Board } from '../../model/board.ts';
import { blockedBy, isReady } from '../../model/readiness.ts';
import { isOpen, type TaskSummary } from '../../model/summary.ts';
import type { Bodies } from '../../operations/reading/bodies.ts';
import { foldForSearch } from '../../text/fold.ts';

type Test = (task: TaskSummary, board: Board) => boolean;

const STATES: Record<string, Test> = {
  pending: (task) => task.agentStatus === 'pending',
  running: (task) => task.agentStatus === 'running',
  blocked: (task, board) => isOpen(task) && blockedBy(task, board).length > 0,
  ready: (task, board) => isReady(task, board),
  mine: (task) => task.assignee === 'human',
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

/** A value counts from its first letter, so the cards narrow down while it is being typed. */
function testFor(term: string, bodies: Bodies | undefined): Test {
  const [, key, value = ''] = /^(#(?=\d*$)|epic:|label:|body:|is:)(.*)$/.exec(term) ?? [];
  const starts = (text: string): boolean => foldForSearch(text).startsWith(value);
  if (!key) return (task) => String(task.id) === term || textOf(task).includes(term);
  if (!value) return () => true;
  if (key === '#') return (task) => task.id === Number(value);
  if (key === 'label:') return (task) => task.labels.some(starts);
  if (key === 'body:') return (task) => bodies?.get(task.id)?.text.includes(value) ?? false;
  if (key === 'epic:') return (task) => starts(task.epicId ?? 'none');
  const tests = Object.entries(STATES).filter(([name]) => starts(name));
  return (task, board) => tests.some(([, test]) => test(task, board));
}

/** The tasks that match every term. Quotes hold a term together, as in `label:"good first"`. */
export function filterTasks(tasks: TaskSummary[], query: string, board: Board, bodies?: Bodies): TaskSummary[] {
  const terms = foldForSearch(query).match(/(?:[^\s"]|"[^"]*"?)+/g) ?? [];
  const tests = terms.map((term) => testFor(term.replaceAll('"', ''), bodies));
  return tests.length === 0 ? tasks : tasks.filter((task) => tests.every((test) => test(task, board)));
}
