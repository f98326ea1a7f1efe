// A task as the fields of a form, and back.
import type { Board } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import type { NewTask } from '../../model/requests/inputs.ts';
import { parseTaskId } from '../../model/requests/spelling.ts';
import { isOpen } from '../../model/summary.ts';
import type { Task } from '../../model/task.ts';
import { onOneLine } from '../../text/escape.ts';
import { choiceInput, type FormInput, type FormValues, type Option, textInput } from '../dialogs/state.ts';

const SUGGESTIONS = 4;
const YES_OR_NO = (no: string, yes: string): Option[] => [
  { value: '', label: no },
  { value: 'yes', label: yes },
];

export const ASSIGNEES: Option[] = [
  { value: 'ai', label: 'An agent' },
  { value: 'human', label: 'Me' },
];

export function epicOptions(board: Board): Option[] {
  return [
    { value: '', label: 'None' },
    ...[...board.epics.values()].map(({ id, name }) => ({ value: id, label: name })),
  ];
}

export const splitLabels = (text: string): string[] => text.split(/[,、，]/).flatMap((label) => label.trim() || []);
const splitIds = (text: string): string[] => text.normalize('NFKC').match(/[^\s,、#]+/g) ?? [];

/** The tasks that are named so far, then the newest open ones, so that nobody has to remember an ID. */
function dependencyHints(board: Board, task: Task, text: string): string[] {
  const named = splitIds(text).map(Number);
  const others = [...board.tasks.values()]
    .filter((each) => isOpen(each) && each.id !== task.id && !named.includes(each.id))
    .sort((a, b) => Number(b.epicId === task.epicId) - Number(a.epicId === task.epicId) || b.id - a.id);
  return [
    ...named
      .filter(Number.isInteger)
      .map((id) => (board.tasks.has(id) ? `✓ ${id} ${board.tasks.get(id)?.title}` : `✗ ${id} doesn’t exist`)),
    ...others.slice(0, SUGGESTIONS).map(({ id, title }) => `  ${id} ${title}`),
  ].slice(0, Math.max(SUGGESTIONS, named.length));
}

/** Each input is named after its key in `NewTask`. */
export function taskInputs(board: Board, task: Task): FormInput[] {
  const conditions = task.acceptance.map(({ text }) => onOneLine(text));
  return [
    textInput('line', 'title', 'Title', task.title, 'What needs doing?'),
    textInput('list', 'acceptance', 'Conditions', conditions.join('\n'), 'Done when… (one a line)'),
    {
      ...textInput('line', 'dependsOn', 'Depends on', task.dependsOn.join(', '), 'Task numbers'),
      hint: (text) => dependencyHints(board, task, text),
    },
    choiceInput('epicId', 'Epic', epicOptions(board), task.epicId ?? ''),
    choiceInput('assignee', 'For', ASSIGNEES, task.assignee),
    choiceInput('isDraft', 'Draft', YES_OR_NO('No', 'Yes, keep agents off'), task.isDraft ? 'yes' : ''),
    choiceInput('review', 'Review', YES_OR_NO('No', 'Yes, I sign it off'), task.review ? 'yes' : ''),
    textInput('line', 'labels', 'Labels', task.labels.join(', '), 'With commas between'),
    textInput('text', 'body', 'Description', task.body, 'Markdown'),
  ];
}

function parseDependency(text: string): number {
  const id = parseTaskId(text);
  if (id) return id;
  throw new BoardError('invalid_value', `"${text}" is not a task number.`, 'Depends on takes numbers, such as 12, 14.');
}

/** A pasted Markdown list brings its bullets and boxes along. A condition that began that way already keeps them. */
function readConditions(text: string, known: Task['acceptance']): string[] {
  const opening = (line: string): string => line.trim().split(/\s+/, 2).join(' ');
  const openings = new Set(known.map((condition) => opening(condition.text)));
  const lines = text
    .split('\n')
    .map((line) => (openings.has(opening(line)) ? line : line.replace(/^\s*[-*•] (\[[ x]\] )?/i, '')));
  return lines.flatMap((line) => line.trim() || []);
}

/** A label that has a comma in it stays one label. */
function readLabels(text: string, known: string[]): string[] {
  const whole = known.find((label) => splitLabels(label).length > 1 && text.includes(label));
  if (!whole) return splitLabels(text);
  const at = text.indexOf(whole);
  return [...readLabels(text.slice(0, at), known), whole, ...readLabels(text.slice(at + whole.length), known)];
}

/** `opened` is the task that the form was filled from. */
export function readTaskInputs(value: FormValues, opened?: Task): Required<Omit<NewTask, 'owner'>> {
  return {
    title: value('title'),
    acceptance: readConditions(value('acceptance'), opened?.acceptance ?? []),
    dependsOn: splitIds(value('dependsOn')).map(parseDependency),
    epicId: value('epicId') || null,
    assignee: value('assignee') === 'human' ? 'human' : 'ai',
    isDraft: value('isDraft') !== '',
    review: value('review') !== '',
    labels: readLabels(value('labels'), opened?.labels ?? []),
    body: value('body'),
  };
}
